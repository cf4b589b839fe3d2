"""Turning the launches of a preprocessed source into the C++ of opsim/kernel_launch.h, each on its own lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from opsmath.base.chevrons import KernelCall, code_of, files_with, kernel_calls, outside_brackets
from opsmath.base.cpp import Token, edited

_LONGEST_NAME = 60
_WORKSPACE = b"__kfc_workspace__"
_ALIAS = b"namespace matmul = AscendC;"
_USE_OF_ALIAS = re.compile(rb"matmul\s*::|(?:namespace|=)[\s:]*matmul\s*;")


@dataclass(frozen=True)
class LaunchStyle:
    auto_sync: bool = True
    workspace_from_end: int = 0  # as in LaunchSite
    loose: bool = False  # see LooseArgument


def with_plain_launches(preprocessed: bytes, style: LaunchStyle) -> bytes:
    if b"<<<" not in preprocessed:
        return preprocessed
    calls = kernel_calls(code_of(files_with(preprocessed, b"<<<")))
    return edited(preprocessed, (edit for call in calls for edit in _edits(call, style)))


def with_workspaces(preprocessed: bytes, style: LaunchStyle) -> bytes:
    """A kernel with a __kfc_workspace__ parameter begins by taking the system's part from it."""
    if _WORKSPACE not in preprocessed:
        return preprocessed
    code = code_of(files_with(preprocessed, _WORKSPACE))
    texts = [token.text for token in code]
    edits = []
    for at in (at for at, text in enumerate(texts) if text == _WORKSPACE):
        edits.append((code[at].start, code[at].end, b""))
        rest = list(outside_brackets(texts, at, 1))
        name = texts[next((place for place in rest if texts[place] in (b",", b"=")), rest[-1] + 1) - 1]
        body = next((token for token in code[rest[-1] :] if token.text in (b"{", b";")), code[at])
        if body.text == b"{" and name not in (b"*", _WORKSPACE) and not style.workspace_from_end:
            edits.append((body.end, body.end, b" ::opsim::TakeSystemWorkspace(%s);" % name))
    return edited(preprocessed, edits)


def without_unused_alias(preprocessed: bytes) -> bytes:
    """The toolkit has it only in Matmul's header, so a program without that may call its kernel `matmul`."""
    return preprocessed if _USE_OF_ALIAS.search(preprocessed) else preprocessed.replace(_ALIAS, b"")


def _edits(call: KernelCall, style: LaunchStyle) -> Iterator[tuple[int, int, bytes]]:
    kernel = b" ".join(token.text for token in call.kernel)
    site = launch_site(_spelled(call.kernel), map(_spelled, call.arguments))
    yield from ((token.start, token.end, b"") for token in call.kernel)
    yield call.opening.start, call.opening.end, b" ::opsim::MakeLauncher<%d>(%s" % (style.loose, site)
    probed = b"[&](auto opsimProbe) -> decltype(opsimProbe(%s)) { return opsimProbe(%s); }" % (kernel, kernel)
    yield call.closing.start, call.closing.end, b"%s, %s, %s)" % (end_of_site(style), probed, caller_of(kernel))


def launch_site(kernel: bytes, arguments: Iterable[bytes]) -> bytes:
    """The start of a LaunchSite. The launch's configuration follows, and then `end_of_site`."""
    return b"{%s, {%s}, ::opsim::LaunchConfig(" % (_literal(kernel), b", ".join(map(_literal, arguments)))


def end_of_site(style: LaunchStyle) -> bytes:
    return b"), %s, %d}" % (b"true" if style.auto_sync else b"false", style.workspace_from_end)


def caller_of(kernel: bytes) -> bytes:
    return b"[=](auto&... opsimValues) { %s(opsimValues...); }" % kernel


def _spelled(code: list[Token]) -> bytes:
    """With a space wherever the source has any."""
    rest = (b" " * (before.end < token.start) + token.text for before, token in pairwise(code))
    return b"".join([*(token.text for token in code[:1]), *rest])


def _literal(name: bytes) -> bytes:
    text = name.decode(errors="replace")
    shown = text if len(text) <= _LONGEST_NAME else f"{text[:_LONGEST_NAME]}..."
    return b'"%s"' % b"".join(b"\\%03o" % byte for byte in shown.encode())
