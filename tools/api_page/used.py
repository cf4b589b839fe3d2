"""The APIs that a source's kernels refer to, themselves or through the source's other functions."""

from collections import defaultdict
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind

from tools.api_page.parser import CLASSES, Api, Parser

# Of a template, only what the compiler has instantiated is followed; of a class, only the members that are named.
_FOLLOWED = (
    CursorKind.FUNCTION_DECL,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
    CursorKind.VAR_DECL,
    CursorKind.FIELD_DECL,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL,
    CursorKind.TYPEDEF_DECL,
)


def used_apis(parser: Parser, unit: Cursor) -> set[Api]:
    """What one API calls in its turn does not count: the two may take their arguments differently."""
    own = [cursor for cursor in unit.get_children() if not cursor.location.is_in_system_header]
    reached = [kernel for cursor in own for kernel in _kernels(cursor)]
    seen: dict[int, list[Cursor]] = defaultdict(list)
    declarations = []
    for definition in reached:  # grows on the way
        for declaration in _references(definition):
            if declaration in seen[declaration.hash]:
                continue
            seen[declaration.hash].append(declaration)
            if declaration.location.is_in_system_header:
                declarations += _with_owner(declaration)
            elif declaration.kind in _FOLLOWED:
                reached.append(declaration.get_definition() or declaration)
    declarations += _macros_within(reached, own)
    return {api for api in map(parser.api_of, declarations) if api}


def _kernels(cursor: Cursor) -> list[Cursor]:
    """A launch finds only what is extern "C"."""
    return list(cursor.get_children()) if cursor.kind == CursorKind.LINKAGE_SPEC else []


def _references(definition: Cursor) -> Iterator[Cursor]:
    for cursor in definition.walk_preorder():
        # Braces build a structure without naming it.
        is_braces = cursor.kind == CursorKind.INIT_LIST_EXPR
        target = cursor.type.get_canonical().get_declaration() if is_braces else cursor.referenced
        if target is not None and target.kind.is_declaration() and not cursor.kind.is_declaration():
            yield target


def _with_owner(declaration: Cursor) -> list[Cursor]:
    """To use an enumerator, a field, a method or a constructor is to use its type."""
    owner = declaration.semantic_parent
    is_member = owner is not None and owner.kind in (CursorKind.ENUM_DECL, *CLASSES)
    return [declaration, owner] if is_member else [declaration]


def _macros_within(definitions: list[Cursor], cursors: list[Cursor]) -> list[Cursor]:
    """The syntax tree has lost the macros; the preprocessor's record has their places."""
    spans = {(item.extent.start.file.name, item.extent.start.offset, item.extent.end.offset) for item in definitions}

    def is_reached(expansion: Cursor) -> bool:
        place = expansion.location
        return any(start <= place.offset < end and file == place.file.name for file, start, end in spans)

    expansions = (cursor for cursor in cursors if cursor.kind == CursorKind.MACRO_INSTANTIATION)
    return [macro for expansion in expansions if (macro := expansion.referenced) is not None and is_reached(expansion)]
