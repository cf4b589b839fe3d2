"""--check: the merge gate."""

from opsmath.files import locked
from opsmath.gate import report
from opsmath.gate.selection import select
from opsmath.gate.stages import run_gate
from opsmath.options import Options
from opsmath.outputs import note_written


def run(options: Options) -> int:
    selection = select(options)
    junit = options.junitxml or options.output_dir / "check" / "junit.xml"
    summary = options.summary or options.output_dir / "check" / "summary.md"
    print(report.printable(f"Selection: {selection.reason}"), flush=True)
    with locked(options.build_dir / "check"):
        for path in (junit, summary):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"")  # if this run is cut short, an earlier report must not pass for its own
        results = run_gate(selection, options)
        junit.write_bytes(report.junit_xml(results))
        summary.write_text(report.markdown_summary(results, selection.reason), encoding="utf-8")
    defaults = [path for path, given in ((junit, options.junitxml), (summary, options.summary)) if not given]
    note_written(defaults, options.output_dir, options.build_dir)
    print(f"Reports: {summary} and {junit}\n\n{report.terminal_text(results, options.verbose)}")
    return int(bool(report.failures(results)))
