"""Building and verifying in worker processes, each of which keeps a warm work folder for every operator."""

import contextlib
import hashlib
import io
import multiprocessing
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from benchmarks.mutation.results import Result, add_result
from benchmarks.mutation.targets import Mutant, Target
from opsmath.base.errors import OpsmathError
from opsmath.base.files import read_tree, write_tree
from opsmath.base.tools import run_tool
from opsmath.build.packages import build_together
from opsmath.build.request import build_request, for_verifying
from opsmath.build.result import Build
from opsmath.options import Options
from opsmath.verify.result import Verdict
from opsmath.verify.run import verify

_T = TypeVar("_T")
_NOT_THE_OPERATORS_FAULT = (Verdict.NO_REFERENCE, Verdict.NO_MEMORY)


@dataclass
class Bench:
    """One worker's."""

    folder: Path
    log: Path
    revision: str
    timeout: float
    _baselines: dict[str, str] = field(default_factory=dict)  # the object code of each operator that has passed here

    def try_mutants(self, mutants: Sequence[Mutant]) -> None:
        for mutant in mutants:
            baseline = self._baseline(mutant.target)
            start = _processor_time()
            options = replace(self._options(mutant.target, mutant.files), test_arguments=("-x",))
            build = _build(options)
            if build.failures:
                result = Result(mutant.key, "unbuilt", detail=build.failures[0].message)
            elif _object_code(build) == baseline:
                result = Result(mutant.key, "identical")
            else:
                result = _verify(mutant.key, build, options)
            self._keep(result, start)
            print(f"{result.verdict or result.fate}: {mutant.name} {mutant.key}", flush=True)

    def try_seeds(self, runs: Sequence[tuple[Target, int]]) -> None:
        for target, seed in runs:
            start = _processor_time()
            options = replace(self._options(target, target.files), seed=seed)
            result = _verify(seed_key(target, seed), _build(options), options)
            self._keep(result, start)
            print(f"{'passed' if result.fate == 'survived' else 'FAILED'}: {result.key}", flush=True)

    def _baseline(self, target: Target) -> str:
        """An operator that fails as it is would make every mutant of it look killed."""
        if target.name not in self._baselines:
            options = self._options(target, target.files)
            build = _build(options)
            if (result := _verify(target.name, build, options)).fate != "survived":
                raise OpsmathError(f"{target.name} does not pass unmutated: {result.verdict} {result.detail}")
            self._baselines[target.name] = _object_code(build)
        return self._baselines[target.name]

    def _options(self, target: Target, files: Mapping[str, bytes]) -> Options:
        """Only files that differ from the last mutant's are written, so only their units are compiled."""
        write_tree(self.folder / "math" / target.name, files)
        return Options("verify", self.folder, (target.name,), backend="sim", jobs=1, timeout=self.timeout)

    def _keep(self, result: Result, start: float) -> None:
        add_result(self.log, replace(result, seconds=round(_processor_time() - start, 2), revision=self.revision))


def seed_key(target: Target, seed: int) -> str:
    return f"{target.name} with seed {seed}"


def _processor_time() -> float:
    return sum(os.times()[:4])


def _build(options: Options) -> Build:
    request = for_verifying(build_request(options))
    with contextlib.redirect_stderr(io.StringIO()):
        return build_together(request, request.search.find(options.ops))


def _object_code(build: Build) -> str:
    """A digest of the whole package, without the debug information and build IDs that depend on the text."""
    files = read_tree(build.tree)
    with tempfile.NamedTemporaryFile() as loaded:
        for name in [name for name in files if name.endswith(".so")]:
            run = run_tool(["objcopy", "-O", "binary", "-R", ".note.gnu.build-id", build.tree / name, loaded.name])
            if not run.succeeded:
                raise OpsmathError(run.output)
            files[name] = Path(loaded.name).read_bytes()
    return hashlib.sha256(b"".join(name.encode() + content for name, content in files.items())).hexdigest()


def _verify(key: str, build: Build, options: Options) -> Result:
    if build.failures:
        return Result(key, "unbuilt", detail=build.failures[0].message)
    try:
        (result,) = verify(build, options)
    except OpsmathError as error:
        return Result(key, "undecided", detail=str(error))
    for problem in result.problems:
        if (fault := problem.fault).verdict not in _NOT_THE_OPERATORS_FAULT:
            verdict = "hang" if fault.hung else fault.verdict.value
            return Result(key, "killed", verdict, f"{problem.case.name}: {fault.message}")
    if result.passed:
        return Result(key, "survived")
    return Result(key, "undecided", detail="; ".join(problem.fault.message for problem in result.problems))


_bench: list[Bench] = []  # in a worker


def _take_bench(benches: "multiprocessing.Queue[Bench]") -> None:
    _bench.append(benches.get())


def _on_bench(work: Callable[[Bench, _T], None], batch: _T) -> str | None:
    try:
        work(_bench[0], batch)
    except OpsmathError as error:
        return str(error)
    return None


def in_workers(benches: Sequence[Bench], work: Callable[[Bench, _T], None], batches: Sequence[_T]) -> Iterator[str]:
    """Gives the errors that ended a batch."""
    context = multiprocessing.get_context("spawn")
    waiting = context.Queue()
    for bench in benches:
        waiting.put(bench)
    with ProcessPoolExecutor(len(benches), context, _take_bench, (waiting,)) as pool:
        yield from filter(None, pool.map(_on_bench, [work] * len(batches), batches))
