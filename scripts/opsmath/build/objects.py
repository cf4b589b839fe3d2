"""Compiling and linking host code for an operator outside its CMake project, with that project's options."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from opsmath.base.files import write_if_changed
from opsmath.base.staleness import files_in_depfile, remembered
from opsmath.base.tools import find_compiler, find_tool, run_tool
from opsmath.build.isolate import Symbols, read_symbols
from opsmath.build.project import Manifest, Project, short_digest

Kind = Literal["host", "api"]
BORROWED = "borrowed"  # in the project's work folder

_REFUSAL = """void Refuse{index}() asm({symbol});
void Refuse{index}() {{ throw std::runtime_error({reason}); }}
"""


class ObjectMaker:
    def __init__(self, project: Project, manifest: Manifest) -> None:
        self._project = project
        self._flags = {"host": manifest.host_flags, "api": manifest.api_flags}
        self._folder = project.work / BORROWED

    def _run(self, command: Sequence[str | Path], output: Path, inputs: Sequence[str | Path]) -> None:
        """`inputs` may name a list of dependencies, which the command writes."""

        def run() -> tuple[None, list[str | Path]]:
            self._project.check(run_tool(command, self._project.request.verbose))
            listed = (name for path in inputs if str(path).endswith(".d") for name in files_in_depfile(Path(path)))
            return None, [output, *inputs, *listed]

        remembered(output.with_name(f"{output.name}.memo"), (command, inputs, find_compiler()), run)

    def compile(self, kind: Kind, source: Path) -> str:
        project = self._project
        output = self._folder / f"{source.stem}-{short_digest(kind, source)}.o"
        included, depfile = project.neighbours.included_by([source]), output.with_suffix(".d")
        places = [f"-idirafter{place}" for place in included.places]
        command: list[str | Path] = [find_compiler().path, *self._flags[kind], *places, "-w"]
        command += ["-MD", "-MT", "object", "-MF", depfile, "-c", source, "-o", output]
        self._run(command, output, [depfile, project.simulator.precompiled / f"{kind}.h.gch", *included.headers])
        return str(output)

    def symbols(self, made: str) -> Symbols:
        return read_symbols([made], Path(made).with_suffix(".symbols.memo"))

    def archive(self, made: str) -> str:
        output = Path(made).with_suffix(".a")
        self._run([find_tool("ar"), "rcsD", output, made], output, [made])
        return str(output)

    def module(self, name: str, objects: Iterable[str], complete: bool = False) -> Path:
        """A library of host code. Unless it must be `complete`, its functions may call what it lacks."""
        simulator, inputs = self._project.simulator, list(objects)
        output = self._project.work / "modules" / f"{name}.so"
        command: list[str | Path] = [find_compiler().path, "-shared", "-Wl,-Bsymbolic", *inputs]
        command += [f"-L{simulator.lib}", "-lregister", "-o", output]
        command += filter(None, [simulator.libasan, "-Wl,--no-undefined"] if complete else [])
        self._run(command, output, [*inputs, simulator.lib / "libregister.so"])
        return output

    def refusals(self, kind: Kind, reasons: Mapping[str, str]) -> list[str]:
        """An object, if any is needed, in which each of these symbols is a function that throws its reason."""
        if not reasons:
            return []
        source = self._folder / f"refusals_{kind}.cpp"
        functions = (
            _REFUSAL.format(index=index, symbol=json.dumps(symbol), reason=json.dumps(reason))
            for index, (symbol, reason) in enumerate(reasons.items())
        )
        write_if_changed(source, f"#include <stdexcept>\nnamespace opsim {{\n{''.join(functions)}}}\n")
        return [self.compile(kind, source)]
