"""--check: the merge gate."""

from opsmath.base.files import claimed
from opsmath.base.outputs import note_written
from opsmath.build.request import build_request
from opsmath.gate import report
from opsmath.gate.selection import Scope, select
from opsmath.gate.stages import GateRequest, run_gate
from opsmath.options import Options


def run(options: Options) -> int:
    request = build_request(options)
    workspace = request.workspace
    selection = select(Scope(options.ops, options.changed_files, options.all_operators, options.base), request)
    junit = options.junitxml or workspace.output_dir / "check" / "junit.xml"
    summary = options.summary or workspace.output_dir / "check" / "summary.md"
    print(report.printable(f"Selection: {selection.reason}"), flush=True)
    with claimed(workspace.build_dir / "check"):
        for path in (junit, summary):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"")  # if this run is cut short, an earlier report must not pass for its own
        results = run_gate(selection, GateRequest(request, options.seed, options.timeout, options.fix))
        junit.write_bytes(report.junit_xml(results))
        summary.write_text(report.markdown_summary(results, selection.reason), encoding="utf-8")
    defaults = [path for path, given in ((junit, options.junitxml), (summary, options.summary)) if not given]
    note_written(defaults, workspace)
    print(f"Reports: {summary} and {junit}\n\n{report.terminal_text(results, options.verbose)}")
    return int(bool(report.failures(results)))
