"""Showing on standard error that a long job is getting on."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total): a bar on a terminal, and a line for every tenth elsewhere."""
    if not sys.stderr.isatty():

        def print_tenths(done: int, total: int) -> None:
            if total >= 10 and done * 10 // total > max(done - 1, 0) * 10 // total:
                print(f"{title}: {done}/{total}", file=sys.stderr)

        yield print_tenths
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(title), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def in_parallel(title: str, work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int) -> list[_Result]:
    """The results, in the order of the items. An exception or Ctrl-C drops what has not yet begun."""
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(work, item) for item in items]
        with progress(title) as on_step:
            on_step(0, len(items))
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                on_step(done, len(items))
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
