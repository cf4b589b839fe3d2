"""The public names of the kernel headers, and the reason of each that they declare only to refuse."""

from collections.abc import Iterator

from clang.cindex import AccessSpecifier, Cursor, CursorKind, TokenKind, conf

from tools.api_page.parser import CLASSES, PUBLIC_NAMES, Api, Parser, qualified_name

_FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD)
_HIDDEN = (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED)
_HEADERS = '#include "kernel_operator.h"\n#include "lib/matmul_intf.h"'
_OWN_NAMESPACE = "opsim"
_OF_PACKED_CONFIGS = ("Packed", "_Unpack")  # see opsim/packed_config.h
_OWN_MACROS = ("OPSIM_", "_")


def declared_apis(parser: Parser) -> dict[Api, str | None]:
    """Each API, with the reason if it is refused. A header's macros follow its other names."""
    cursors = [cursor for cursor in parser.parse(_HEADERS).get_children() if parser.header_of(cursor)]
    declarations = [declaration for cursor in cursors for declaration in _public_declarations(cursor)]
    apis: dict[Api, str | None] = {}
    for declaration in [*declarations, *filter(_is_public_macro, cursors)]:
        if api := parser.api_of(declaration):
            apis[api] = apis.get(api) or _refusal(declaration)
    return apis


def _public_declarations(cursor: Cursor) -> Iterator[Cursor]:
    if cursor.access_specifier in _HIDDEN or cursor.spelling in _OF_PACKED_CONFIGS:
        return
    is_type = cursor.kind in (CursorKind.ENUM_DECL, *CLASSES) and cursor.is_definition() and not cursor.is_anonymous()
    if is_type or (cursor.kind in _FUNCTIONS and _is_public_function(cursor)):
        yield cursor
    if is_type or (cursor.kind == CursorKind.NAMESPACE and cursor.spelling != _OWN_NAMESPACE):
        for member in cursor.get_children():
            yield from _public_declarations(member)
    elif cursor.kind == CursorKind.NAMESPACE:
        yield from _shared_methods(cursor)


def _shared_methods(cursor: Cursor) -> Iterator[Cursor]:
    """Those of a base class of ours that stands for a public one."""
    for member in cursor.get_children():
        if member.kind == CursorKind.NAMESPACE:
            yield from _shared_methods(member)
        elif member.kind in CLASSES and qualified_name(member) in PUBLIC_NAMES.values():
            for method in member.get_children():
                yield from _public_declarations(method)


def _is_public_function(function: Cursor) -> bool:
    """Operators and constructors have no name to list, and what hands out a type of ours is for our headers."""
    has_name = function.spelling.isidentifier() and function.spelling != function.semantic_parent.spelling
    scope = function.result_type.get_pointee().get_declaration().semantic_parent
    return has_name and (scope is None or scope.spelling != _OWN_NAMESPACE)


def _is_public_macro(cursor: Cursor) -> bool:
    return (
        cursor.kind == CursorKind.MACRO_DEFINITION
        and not cursor.spelling.startswith(_OWN_MACROS)
        and bool(conf.lib.clang_Cursor_isMacroFunctionLike(cursor))
    )


def _refusal(declaration: Cursor) -> str | None:
    """The reason in a message of the form "REASON: NAME is not supported"."""
    ending = f": {declaration.spelling} is not supported"
    messages = (literal.strip('"') for literal in _assertion_messages(declaration))
    return next((message.removesuffix(ending) for message in messages if message.endswith(ending)), None)


def _assertion_messages(cursor: Cursor) -> Iterator[str]:
    if cursor.kind == CursorKind.MACRO_DEFINITION:
        yield from (token.spelling for token in cursor.get_tokens() if token.kind == TokenKind.LITERAL)
    for child in cursor.get_children():
        if child.kind == CursorKind.STRING_LITERAL:
            yield child.spelling
        elif child.kind in (CursorKind.COMPOUND_STMT, CursorKind.DECL_STMT, CursorKind.STATIC_ASSERT):
            yield from _assertion_messages(child)
