"""--verify: operators against their references, under the sanitizer."""

from opsmath.base.errors import UsageError
from opsmath.base.table import print_table
from opsmath.build.late import with_late_failures
from opsmath.build.packages import build_together
from opsmath.build.report import print_failures, print_replacements, unbuilt_rows
from opsmath.build.request import build_request, for_verifying
from opsmath.cases.case_files import chosen_by
from opsmath.cases.subject import with_spec_failures
from opsmath.debugger.session import require_debugger
from opsmath.options import Options
from opsmath.verify.run import debug, verify
from opsmath.verify.summary import describe_result, table_row


def run(options: Options) -> int:
    if options.case is not None and options.cases is not None:
        raise UsageError("--case and --cases cannot be used together")
    if options.debug:
        require_debugger(options.backend)
    request = for_verifying(build_request(options))
    folders = chosen_by(options.cases, request.search.with_kernels(options.ops))
    for flag, value in (("--reference", options.reference), ("--settings", options.settings), ("--case", options.case)):
        if value is not None and len(folders) > 1:
            raise UsageError(f"{flag} is for one operator; choose it with --ops, such as --ops={folders[0].name}")
    build = build_together(request, folders, on_demand=options.case is not None)
    if options.settings is None:
        build = with_spec_failures(build)
    print_replacements(build)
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
    if options.debug and results:
        debug(build, options, results)
    return status or int(not results or not all(result.passed for result in results))
