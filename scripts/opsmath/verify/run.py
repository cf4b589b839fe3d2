"""Verifying built operators from Python."""

from opsmath.build.request import build_request
from opsmath.build.result import Build
from opsmath.options import Options
from opsmath.verify.job import VerifyRequest, verify_build
from opsmath.verify.result import OperatorResult


def verify(build: Build, options: Options) -> list[OperatorResult]:
    """One result for each operator that was built. Prints nothing but progress, unless `options` are verbose."""
    request = VerifyRequest(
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
    return verify_build(build, request)
