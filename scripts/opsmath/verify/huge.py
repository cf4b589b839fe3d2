"""Judging a huge size by comparing its rehearsal with that of a moderate size, the model.

To rehearse all of a huge call is slow. So every core is watched as it begins, and only the one that begins last is
followed to its end. The whole is rehearsed when that leaves a doubt.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from opsmath.cases.case import Case, case_from_json
from opsmath.cases.subject import Bench
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.growth import moderate_case
from opsmath.verify.rehearsal import REFUSED, Coverage, Rehearsal, dataless_operands, rehearse, tile
from opsmath.verify.result import Outcome, Verdict, failure

# In steps, which are instructions and waits.
_BEGINNING, _MODEL, _WHOLE, _ONE_SHARE, _ONE_CORE = 20_000, 1_000_000, 4_000_000, 1_500_000, 8_000_000
_ALIGNMENT_SLACK = 512  # bytes; smaller overruns are the business of the ordinary cases
_LARGE = 2**26  # bytes of a tensor, or of a part of one that cannot be a remainder for some other core
_SHARE_SLACK = 0.1  # of a tensor; by so much the cores may share it out differently from the model's


def can_rehearse(bench: Bench, case: Case) -> bool:
    """Not if the kernel's course depends on its data, or if it goes around the API with raw pointers."""
    try:
        return not _plain_fault(_model(bench, case))
    except EndOfTrialError:
        return False


def judge_huge(bench: Bench, case: Case) -> Outcome:
    """Refusing such a size is honest. Accepting it and then missing part of it is not."""
    if case.huge == "tiling" or not bench.loaded.runtime.simulated:
        try:
            tile(bench, case, dataless_operands(bench, case))
        except EndOfTrialError as end:
            return Outcome() if end.outcome is REFUSED else end.outcome
        return Outcome()
    model = _model(bench, case)
    if _plain_fault(model):
        return Outcome(skipped="the kernel cannot be rehearsed without data")
    if complaint := _complaint(bench, case, model):
        message = f"tiling accepts this size, but {complaint}. Look for 32-bit counts and offsets, of elements or of "
        return failure(Verdict.TOO_LARGE, "coverage", message + "bytes, and for a search for a tile that may fail")
    return Outcome()


def _model(bench: Bench, case: Case) -> Rehearsal:
    return _rehearsed_model(bench, moderate_case(case).to_json())


@lru_cache(maxsize=4)  # one serves all the sizes of a growth
def _rehearsed_model(bench: Bench, case: str) -> Rehearsal:
    return rehearse(bench, case_from_json(case, bench.operator), _MODEL)


def _complaint(bench: Bench, case: Case, model: Rehearsal) -> str:
    glance = rehearse(bench, case, _BEGINNING)
    watched = [large for _, large in _filled(model, glance) if large.size > _LARGE]
    last = sorted({region.last_block for region in watched})
    covered = sum(region.covered for region in watched)
    steps = glance.steps * sum(region.size for region in watched) / covered if covered else None
    # Where many cores begin all over a tensor, their beginnings show a wrap, and following one is worth fewer steps.
    budget = _ONE_CORE if any(region.size - region.last_start >= 2**31 for region in watched) else _ONE_SHARE
    if not _plain_fault(glance) and steps and steps / glance.blocks * len(last) <= budget:
        glance = rehearse(bench, case, _BEGINNING, last, 2 * budget // len(last))
        if not _plain_fault(glance) and glance.followed_finished and _adds_up(model, glance):
            return ""
    elif not _plain_fault(glance) and steps and not glance.finished and not _short_starts(model, glance):
        return ""  # a whole rehearsal would be cut short, and show no more
    if complaint := _plain_fault(glance):
        return complaint
    whole = rehearse(bench, case, _WHOLE)
    if complaint := _plain_fault(whole) or _difference(model, whole):
        return complaint
    return "" if whole.finished or not last else _short_end(bench, case, model, last)


def _filled(model: Rehearsal, huge: Rehearsal) -> Iterator[tuple[Coverage, Coverage]]:
    """The tensors of which the model touches all, or might have, had it not been cut short."""
    for small, large in zip(model.regions, huge.regions, strict=False):
        if small.covered and (not model.finished or small.size - small.covered <= _ALIGNMENT_SLACK):
            yield small, large


def _plain_fault(rehearsal: Rehearsal) -> str:
    """What needs no model to be seen."""
    if rehearsal.findings:
        return f"the kernel fails: {rehearsal.findings[0]}"
    for region in rehearsal.regions:
        if region.stray > _ALIGNMENT_SLACK:
            return f"the kernel reaches {region.stray} bytes outside '{region.name}'"
        if region.wrapped_at:
            return f"a core that is due at byte {region.wrapped_at} of '{region.name}' falls back by a multiple of 2^32"
    return ""


def _adds_up(model: Rehearsal, huge: Rehearsal) -> bool:
    """Whether the followed cores reach the end, and what they leave could be the like shares of the others."""

    def adds_up(region: Coverage) -> bool:
        takes_turns = region.pieces > 1 and region.tail <= region.widest_gap <= region.share / 16
        return region.widest_gap <= region.share * 1.01 and (region.tail <= _ALIGNMENT_SLACK or takes_turns)

    return all(adds_up(large) for _, large in _filled(model, huge) if large.size > _LARGE)


def _difference(model: Rehearsal, huge: Rehearsal) -> str:
    if not huge.finished:
        if any(region.covered for region in model.regions) and not any(region.covered for region in huge.regions):
            return "the kernel goes round and round without touching its tensors"
        # Where cores take turns they all begin at the front, and a tiling may let them do so only at large sizes.
        for large in _short_starts(model, huge):
            if not (large.last_block > 0 and large.last_start < min(_LARGE, large.covered / 2)):
                return f"no core begins past byte {large.last_start} of the {large.size} of '{large.name}'"
        return ""
    for small, large in zip(model.regions, huge.regions, strict=False):
        if small.covered and not large.covered:
            return f"the kernel never touches '{large.name}'"
        if small.covered == small.size and large.size - large.covered > _ALIGNMENT_SLACK:
            missed = f"{large.size - large.covered} of the {large.size} bytes of '{large.name}'"
            return f"the kernel leaves out {missed}, the first at byte {large.first_gap}"
    return ""


def _short_starts(model: Rehearsal, huge: Rehearsal) -> list[Coverage]:
    """The tensors in which no core begins as far on as one does in the model."""
    return [
        large
        for small, large in _filled(model, huge)
        if large.size > _LARGE and large.covered
        if large.last_start / large.size < small.last_start / small.size - _SHARE_SLACK
    ]


def _short_end(bench: Bench, case: Case, model: Rehearsal, last: Sequence[int]) -> str:
    """The first core is followed too, since it is the one that gets more if the work does not come out even."""

    def followed(call: Case, blocks: Sequence[int]) -> Rehearsal:
        return rehearse(bench, call, _BEGINNING, sorted({0, *blocks}), _ONE_CORE)

    huge = followed(case, last)
    like = followed(moderate_case(case), [region.last_block for region in model.regions])
    if complaint := _plain_fault(huge):
        return complaint
    if not (huge.followed_finished and like.followed_finished and model.finished):
        return ""
    for whole, small, large in zip(model.regions, like.regions, huge.regions, strict=False):
        unbroken = large.pieces == small.pieces == 1 and small.tail <= _ALIGNMENT_SLACK
        allowed = _LARGE if unbroken else (small.tail / small.size + _SHARE_SLACK) * large.size
        if whole.covered == whole.size and large.tail > max(allowed, _LARGE):
            return f"the first and last cores end by byte {large.reach} of the {large.size} of '{large.name}'"
    return ""
