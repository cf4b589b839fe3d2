"""Small changes to one C++ file, each of which makes a mutant."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from benchmarks.mutation.syntax import Node
from opsmath.base.cpp import Token, edited, tokens

KINDS = ("comparison", "arithmetic", "constant", "offset", "statement", "barrier")

# An order has its boundary moved, and is turned round.
_COMPARISONS = {"<": ("<=", ">"), "<=": ("<", ">="), ">": (">=", "<"), ">=": (">", "<="), "==": ("!=",), "!=": ("==",)}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "/", "+=": "-=", "-=": "+=", "&&": "||", "||": "&&"}
_OPPOSITES = {"min": "max", "max": "min"}
_ROUNDINGS = {"CAST_RINT": "CAST_ROUND", "CAST_FLOOR": "CAST_TRUNC", "CAST_CEIL": "CAST_TRUNC"}
_ROUNDINGS |= {"CAST_TRUNC": "CAST_FLOOR", "CAST_ROUND": "CAST_RINT"}
_BARRIERS = {"PipeBarrier", "SetFlag", "WaitFlag", "HardEvent", "SyncAll", "EnQue", "DeQue", "FreeTensor"}
# No call can give tiling a context with something missing, and a message is no result.
_LEFT_ALONE = {"OP_CHECK_NULL_WITH_CONTEXT", "OP_LOGE", "static_assert"}
_SCOPES = {"FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD"}
_DROPPED = {"CALL_EXPR", "BINARY_OPERATOR", "COMPOUND_ASSIGNMENT_OPERATOR", "UNARY_OPERATOR", "UNEXPOSED_EXPR"}
_DROPPED |= {"DO_STMT"}  # which macros such as OP_CHECK_IF expand to

_Edit = tuple[str, Node | Token, str, str]  # the kind, what is replaced, the new text, and how a label shows that


@dataclass(frozen=True)
class Change:
    kind: str
    start: int
    end: int
    replacement: str
    line: int
    label: str  # the function, and the line with the change marked. Edits to other lines leave it as it is

    def applied_to(self, content: bytes) -> bytes:
        """Lines keep their numbers, since a sanitizer's checks carry them in the object code."""
        breaks = content.count(b"\n", self.start, self.end) - self.replacement.count("\n")
        return edited(content, [(self.start, self.end, self.replacement.encode() + b"\n" * breaks)])


def changes(content: bytes, declarations: Iterable[Node]) -> list[Change]:
    """In the order of the text."""
    mutator = _Mutator(content)
    found = {(c.start, c.end, c.replacement): c for node in declarations for c in mutator.below(node, "")}
    seen: Counter[str] = Counter()
    numbered = []
    for _, change in sorted(found.items()):
        seen[change.label] += 1
        numbered.append(replace(change, label=f"{change.label} ({n})") if (n := seen[change.label]) > 1 else change)
    return numbered


class _Mutator:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._tokens = [token for token in tokens(content) if token.kind != "COMMENT"]
        self._left_alone = {at for start, end in self._uses(_LEFT_ALONE) for at in range(start, end)}

    def below(self, node: Node, scope: str) -> Iterator[Change]:
        scope = node.name if node.kind in _SCOPES else scope
        for rule in (self._operators, self._constants, self._offsets, self._drops):
            for kind, place, replacement, shown in rule(node):
                if place.start not in self._left_alone:
                    line = self._content.count(b"\n", 0, place.start) + 1
                    yield Change(kind, place.start, place.end, replacement, line, self._label(scope, place, shown))
        for child in node.children:
            yield from self.below(child, scope)

    def _operators(self, node: Node) -> Iterator[_Edit]:
        if sign := self._infix(node):
            text = sign.text.decode()
            yield from (("comparison", sign, new, new) for new in _COMPARISONS.get(text, ()))
            if new := _ARITHMETIC.get(text):
                yield "arithmetic", sign, new, new
        elif node.kind == "DECL_REF_EXPR":
            for word in self._within(node.start, node.end):
                if new := _OPPOSITES.get(word.text.decode()):
                    yield "comparison", word, new, new

    def _constants(self, node: Node) -> Iterator[_Edit]:
        words = self._within(node.start, node.end)
        if node.kind == "INTEGER_LITERAL" and len(words) == 1 and words[0].text.isdigit():
            for value in (int(words[0].text) + 1, int(words[0].text) - 1):
                if value >= 0:
                    yield "constant", node, str(value), str(value)
        elif node.kind == "DECL_REF_EXPR" and words and (new := _ROUNDINGS.get(words[-1].text.decode())):
            yield "constant", words[-1], new, new

    def _offsets(self, node: Node) -> Iterator[_Edit]:
        """One more and one less, for each computed integer that is stored and each variable that is handed on."""
        sign, values = self._infix(node), []
        declares = node.kind == "VAR_DECL" and node.is_integer and node.children and node.children[-1].end == node.end
        if declares or (sign and sign.text == b"=" and node.children[0].is_integer):
            values = [node.children[-1]]
        elif node.kind in ("ARRAY_SUBSCRIPT_EXPR", "CALL_EXPR") and not sign:
            values = [each for each in node.children[1:] if each.is_integer and len(self._words(each)) == 1]
        for value in values:
            if any(word.kind == "IDENTIFIER" for word in self._words(value)):
                text = self._content[value.start : value.end].decode()
                yield from (("offset", value, f"({text}) {step}", step) for step in ("+ 1", "- 1"))

    def _drops(self, node: Node) -> Iterator[_Edit]:
        for statement in node.children if node.kind == "COMPOUND_STMT" else ():
            if statement.kind in _DROPPED and (statement.start, statement.end) != (node.start, node.end):
                words = {word.text.decode() for word in self._words(statement)}
                yield "barrier" if words & _BARRIERS else "statement", statement, "", "dropped"

    def _infix(self, node: Node) -> Token | None:
        """In a template, an operator that may be overloaded is a call."""
        if node.kind in ("BINARY_OPERATOR", "COMPOUND_ASSIGNMENT_OPERATOR", "CALL_EXPR") and len(node.children) > 1:
            left, right = node.children[0], node.children[-1]
            between = self._within(left.end, right.start)
            if len(between) == 1 and (left.start, right.end) == (node.start, node.end):
                return between[0]
        return None

    def _within(self, start: int, end: int) -> list[Token]:
        return [token for token in self._tokens if start <= token.start and token.end <= end]

    def _words(self, node: Node) -> list[Token]:
        return self._within(node.start, node.end)

    def _uses(self, names: set[str]) -> Iterator[tuple[int, int]]:
        """From each of the names to the bracket that closes its arguments."""
        for index, name in enumerate(self._tokens):
            depth = 0
            for token in self._tokens[index + 1 :] if name.text.decode() in names else ():
                depth += (token.text == b"(") - (token.text == b")")
                if depth == 0:
                    yield name.start, token.end
                    break

    def _label(self, scope: str, place: Node | Token, shown: str) -> str:
        first = self._content.rfind(b"\n", 0, place.start) + 1
        last = first + len(self._content[first:].partition(b"\n")[0])
        text, position, closing = "", first, self._within(first, min(place.end, last))[-1]
        for token in self._within(first, last):
            text += " " * (token.start > position) + "«" * (token.start == place.start) + token.text.decode()
            text += f" → {shown}»" * (token is closing)
            position = token.end
        return f"{scope}: {text.strip()}" if scope else text.strip()
