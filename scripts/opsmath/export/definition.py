"""Telling upstream's build where the kernel is. Unless the OpDef says so, it goes by the operator's type."""

from collections.abc import Iterator, Sequence

from opsmath.base.cpp import Token, edited, partner, tokens
from opsmath.build.operator import Described
from opsmath.operator.names import snake_case


def _configurations(code: Sequence[Token]) -> Iterator[tuple[Token, Token, bool]]:
    """Of each AddConfig: its two parentheses, and whether it passes a config after the SoC."""
    texts = [token.text for token in code]
    for opening in (at + 1 for at in range(len(texts)) if texts[at : at + 2] == [b"AddConfig", b"("]):
        closing, at = partner(texts, opening), opening + 1
        while at < closing and texts[at] != b",":
            at = (partner(texts, at) if texts[at] == b"(" else at) + 1
        yield code[opening], code[closing], at < closing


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
    for opening, closing, has_config in _configurations([token for token in tokens(source) if token.kind != "COMMENT"]):
        config = b"" if has_config else b", OpAICoreConfig(%s)" % source[opening.end : closing.start]
        edits.append((closing.start, closing.start, config + settings))
    return edited(source, edits)
