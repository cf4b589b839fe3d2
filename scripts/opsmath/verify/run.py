"""Verifying built operators from Python."""

from collections.abc import Sequence

from opsmath.build.request import build_request
from opsmath.build.result import Build
from opsmath.options import Options
from opsmath.verify.job import VerifyRequest, verify_build
from opsmath.verify.result import OperatorResult


def verify(build: Build, options: Options) -> list[OperatorResult]:
    """One result for each operator that was built. Prints nothing but progress, unless `options` are verbose."""
    return verify_build(build, _request(options))


def debug(build: Build, options: Options, results: Sequence[OperatorResult]) -> None:
    """Start gdb on the first of the results' problems or, if they have none, on the case of `options.case`."""
    from opsmath.verify.debugging import debug_case  # it loads NumPy, which this process otherwise does without

    folders = {built.operator.name: built.folder for built in build.built}
    if result := next((result for result in results if result.problems), None):
        problem = result.problems[0]
        print(f"\nDebugging {problem.command}")
        debug_case(folders[result.name], _request(options), problem.case, problem.fault)
    elif options.case is not None:
        debug_case(folders[results[0].name], _request(options), results[0].outcomes[0][0], None)
    else:
        print("\nNo case fails, so gdb is not started. To step through a case that passes, name it with --case")


def _request(options: Options) -> VerifyRequest:
    return VerifyRequest(
        build=build_request(options),
        seed=options.seed,
        timeout=options.timeout,
        reference=options.reference,
        settings=options.settings,
        cases=options.cases,
        case=options.case,
        keywords=options.keywords,
        junitxml=options.junitxml,
        pytest_arguments=options.test_arguments,
    )
