"""--verify: operators against their references, under the sanitizer."""

from opsmath.build import build_operators
from opsmath.build.late import with_late_failures
from opsmath.build.report import print_failures, print_table, unbuilt_rows
from opsmath.errors import UsageError
from opsmath.lookup import find_operators
from opsmath.options import Options
from opsmath.verify.run import verify
from opsmath.verify.summary import describe_result, table_row


def run(options: Options) -> int:
    if options.case is not None and options.cases is not None:
        raise UsageError("--case and --cases cannot be used together")
    for flag, value in (("--reference", options.reference), ("--settings", options.settings), ("--case", options.case)):
        if value is not None and len(folders := find_operators(options)) > 1:
            raise UsageError(f"{flag} is for one operator; choose it with --ops, such as --ops={folders[0].name}")
    build = build_operators(options, on_demand=options.case is not None)
    status = print_failures(build.failures)
    results = verify(build, options)
    if build.built and not (build := with_late_failures(build)).built:
        status, results = print_failures(build.failures), []
    if options.cases or options.keywords or options.test_arguments:
        results = [result for result in results if result.outcomes]
        if not results and not build.failures:
            where = f"{options.cases} holds no enabled case" if options.cases else "no case is selected"
            raise UsageError(f"{where} for {', '.join(operator.name for operator in build.operators)}")
    for result in results:
        print(f"\n{describe_result(result)}")
    print_table([*map(table_row, results), *unbuilt_rows(build)])
    return status or int(not results or not all(result.passed for result in results))
