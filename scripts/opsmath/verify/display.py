"""Showing how far a run has got: a bar on a terminal, and elsewhere a line now and then."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Show = Callable[[str, int, int], None]  # what is being done, how much of it is done, and of how much
_SECONDS_BETWEEN_LINES = 10


@contextmanager
def showing_progress(verbose: bool) -> Iterator[Show]:
    """A bar would mix with what a verbose run prints."""
    with _bar() if sys.stderr.isatty() and not verbose else _lines() as show:
        yield show


@contextmanager
def _bar() -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total)


@contextmanager
def _lines() -> Iterator[Show]:
    latest, ended = "Starting", threading.Event()

    def show(doing: str, done: int, total: int) -> None:
        nonlocal latest
        latest = f"{doing}: {done}/{total}"

    def repeat() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LINES):
            os.write(2, f"{latest}\n".encode())  # takes no lock that a forked worker could inherit

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield show
    finally:
        ended.set()
