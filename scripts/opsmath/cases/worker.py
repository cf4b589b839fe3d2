"""A child process that calls operators, so that a crash or a hang costs one case and a fork."""

import mmap
import multiprocessing
import os
import signal
import tempfile
import traceback
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from opsmath.base.errors import OpsmathError
from opsmath.build.host_checks import keep_checks_from_children
from opsmath.build.late import compiled_lately
from opsmath.cases.subject import Bench, Subject

_P = ParamSpec("_P")
_R = TypeVar("_R")

_OUTPUT_BYTES = 4096
_STAGE_BYTES = 128
_stage: list[mmap.mmap] = []  # in a child: shared with its parent


def now_in(stage: str) -> None:
    """Say what is running, in case these are the last words."""
    for shared in _stage:
        shared[:] = stage.encode()[:_STAGE_BYTES].ljust(_STAGE_BYTES)


class WorkerDiedError(Exception):
    def __init__(self, how: str, stage: str, hung: bool, output: str) -> None:
        super().__init__(f"{how} in {stage}")
        self.how, self.stage, self.hung, self.output = how, stage, hung, output


class Worker:
    """The parent never loads an operator, which is what makes forking safe."""

    def __init__(self, time_limit: float) -> None:
        self._time_limit = time_limit
        self._child: tuple[BaseProcess, Connection] | None = None
        self._folder: Path | None = None
        self._stage = mmap.mmap(-1, _STAGE_BYTES)
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115

    def run(
        self, function: Callable[Concatenate[Bench, _P], _R], subject: Subject, *args: _P.args, **kwargs: _P.kwargs
    ) -> _R:
        if subject.folder != self._folder:  # another operator's reference may import a module of the same name
            self.stop()
        self._folder = subject.folder
        process, connection = self._child or self._start()
        self._output.seek(0)
        self._output.truncate()
        try:
            connection.send((function, subject, args, kwargs))
            answered = connection.poll(self._time_limit)
            while not answered and compiled_lately(subject.tree, self._time_limit):  # that is not the operator's time
                answered = connection.poll(self._time_limit)
            if answered:
                result: _R | Exception = connection.recv()
                if isinstance(result, Exception):
                    raise result
                return result
            hung, how = True, f"no answer within {self._time_limit:g} s"
        except (EOFError, ConnectionError):
            process.join()
            code = process.exitcode or 0
            hung, how = False, signal.Signals(-code).name if code < 0 else f"exit({code})"
        self.stop()
        raise WorkerDiedError(how, self._stage[:].decode(errors="replace").strip(), hung, self.output())

    def output(self) -> str:
        """The end of what the last job printed."""
        self._output.seek(max(0, os.fstat(self._output.fileno()).st_size - _OUTPUT_BYTES))
        return self._output.read().decode(errors="replace").strip()

    def stop(self) -> None:
        """The next job starts another child."""
        if self._child:
            (process, connection), self._child = self._child, None
            connection.close()
            process.kill()
            process.join()

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=self._serve, args=(theirs, ours), daemon=True)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of threads, which the child has no use for
            process.start()
        theirs.close()
        self._child = process, ours
        return self._child

    def _serve(self, connection: Connection, parents_end: Connection) -> None:
        parents_end.close()
        keep_checks_from_children()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for descriptor in (1, 2):
            os.dup2(self._output.fileno(), descriptor)
        _stage.append(self._stage)
        benches: dict[Subject, Bench] = {}
        while True:
            try:
                function, subject, args, kwargs = connection.recv()
            except EOFError:
                os._exit(0)
            now_in("loading the package")
            try:
                result = function(benches.setdefault(subject, Bench(subject)), *args, **kwargs)
            except OpsmathError as error:
                result = error
            except MemoryError as error:
                result = OpsmathError(f"the call is too large for the memory: {error}")
            except Exception:
                result = RuntimeError(traceback.format_exc())
            connection.send(result)


def in_worker(
    time_limit: float,
    function: Callable[Concatenate[Bench, _P], _R],
    subject: Subject,
    *args: _P.args,
    **kwargs: _P.kwargs,
) -> _R:
    """One job in a process of its own, where a crash is an error."""
    worker = Worker(time_limit)
    try:
        return worker.run(function, subject, *args, **kwargs)
    except WorkerDiedError as death:
        raise OpsmathError(f"{subject.operator.name} crashed: {death}\n{death.output}") from None
    finally:
        worker.stop()
