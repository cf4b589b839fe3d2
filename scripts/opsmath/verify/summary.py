"""The results as text."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from opsmath.base.table import Row
from opsmath.calling.printed import describe_printed
from opsmath.cases.case import Case
from opsmath.verify.coverage.text import coverage_lines
from opsmath.verify.result import PROBLEMS_IN_FULL, OperatorResult, Problem, Verdict


def describe_result(result: OperatorResult) -> str:
    return "\n".join(_lines(result))


def headline(result: OperatorResult) -> str:
    """As in '190 of 200 cases passed; 8 wrong result, 2 crash'."""
    passed = sum(outcome.passed for _, outcome in result.outcomes)
    skipped = sum(bool(outcome.skipped) for _, outcome in result.outcomes)
    counts = [f"{result.counts[verdict]} {verdict.value}" for verdict in Verdict if result.counts[verdict]]
    counts += [f"{skipped} skipped"] if skipped else []
    return f"{passed} of {len(result.outcomes)} cases passed" + (f"; {', '.join(counts)}" if counts else "")


def table_row(result: OperatorResult) -> Row:
    alone = "sanitizer" if result.sanitized else "statuses"
    caveat = f" (no reference: {alone} alone)" if result.reference is None and result.has_outputs else ""
    unproven = "ran with no value compared" if result.has_outputs and not result.compared else ""
    return Row(result.name, (unproven or "passed") if result.passed else "FAILED", headline(result) + caveat)


def _lines(result: OperatorResult) -> Iterator[str]:
    instead = "the sanitizer ran alone" if result.sanitized else "only statuses were checked"
    if result.reference:
        yield f"{result.name}, against {result.reference}"
    elif result.has_outputs:
        yield f"{result.name} has no reference: {instead}, and no value was compared"
        yield "  name one in op.yaml or with --reference=module.function"
    else:
        yield f"{result.name} has no tensors to compare: {instead}"
    families = Counter(case.family for case, _ in result.outcomes)
    yield "  cases: " + ", ".join(f"{count} {family}" for family, count in families.items())
    yield from (f"  {note}" for note in result.notes)
    for reason, count in Counter(outcome.skipped for _, outcome in result.outcomes if outcome.skipped).items():
        yield f"  {count} skipped: {reason}"
    for item in result.precision:
        if "float" in item.dtype or "complex" in item.dtype:
            standing, where = ("meets", "") if item.meets_standard else ("fails", f", as in the case {item.case}")
            yield f"  {item.dtype}: worst error {item.worst_ulp:.4g} ULP; {standing} the precision standard{where}"
    if result.coverage:
        yield from (f"  {line}" for line in coverage_lines(result.coverage))
    for case, outcome in result.outcomes:
        if case.family == "given" and (printed := describe_printed(outcome.printed)):
            yield textwrap.indent(printed, "  ")
    for verdict in Verdict:
        problems = [problem for problem in result.problems if problem.fault.verdict is verdict]
        for problem in problems[:PROBLEMS_IN_FULL]:
            yield textwrap.indent("\n".join(_problem_lines(problem)), "  ")
        if more := problems[PROBLEMS_IN_FULL:]:
            yield f"\n  {verdict.value.upper()} also: {'; '.join(problem.fault.cause for problem in more)}"
    if result.problems and result.sanitized:
        yield "\n  Add --debug to a command that repeats a failure, and gdb stops at its cause"


def _problem_lines(problem: Problem) -> Iterator[str]:
    families = ", ".join(dict.fromkeys(case.family for case in problem.seen_in))
    count = len(problem.seen_in)
    yield f"\n{problem.fault.verdict.value.upper()} in {count} case{'s' * (count > 1)} ({families})"
    yield f"  smallest: {_call(problem.case)}"
    yield textwrap.indent(problem.fault.message, "  ")
    if problem.case.family != "given" and (printed := describe_printed(problem.printed)):
        yield textwrap.indent(printed, "  ")
    yield f"  repeat: {problem.command}"


def _call(case: Case) -> str:
    words = ["/".join(dict.fromkeys(case.dtypes)), *(f"{name} of shape {shape}" for name, shape in case.shapes.items())]
    words += [f"{name} = {value}" for name, value in {**case.values, **case.attributes}.items()]
    words += [f"{case.layout} views" * (case.layout != "contiguous"), "in place" * case.inplace, case.entry or ""]
    words.append(f"on a simulated {case.chip}" if case.chip else "")
    words.append(f"with tiling told of {case.cores} cores" if case.cores else "")
    return ", ".join(filter(None, words)) or "a call with no arguments"
