"""Telling upstream's build where the kernel is. Unless the OpDef says so, it goes by the operator's type."""

from collections.abc import Iterator, Sequence

from opsmath.base.cpp import Token, edited, tokens
from opsmath.build.operator import Described
from opsmath.operator.names import snake_case

_DEPTH = {b"(": 1, b")": -1}


def _configurations(code: Sequence[Token]) -> Iterator[tuple[Token, Token | None, Token]]:
    """Of each AddConfig: the opening parenthesis, the comma before its config, and the closing parenthesis."""
    for first, name in enumerate(code[:-1], 1):
        if (name.text, code[first].text) == (b"AddConfig", b"("):
            depth, comma = 0, None
            for token in code[first:]:
                depth += _DEPTH.get(token.text, 0)
                comma = comma or (token if (depth, token.text) == (1, b",") else None)
                if not depth:
                    yield code[first], comma, token
                    break


def naming_the_kernel(source: bytes, described: Described) -> bytes:
    """`source` holds the OpDef. One that says where its kernel is, or need not, stays as it is."""
    folder = described.folder.name
    stated = {key for config in described.description.configs.values() for key in config}
    if (
        "opFile.value" in stated
        or folder == snake_case(described.operator.type)
        or folder != described.kernel_source.stem
    ):
        return source
    keys = [key for key in ("opFile.value", "opInterface.value") if key not in stated]
    settings = "".join(f'\n            .ExtendCfgInfo("{key}", "{folder}")' for key in keys).encode()
    edits = []
    for opening, comma, closing in _configurations([token for token in tokens(source) if token.kind != "COMMENT"]):
        config = b"" if comma else b", OpAICoreConfig(%s)" % source[opening.end : closing.start]
        edits.append((closing.start, closing.start, config + settings))
    return edited(source, edits)
