"""The values of a string attribute that the reference knows. Tiling may leave one to an `else`, or forget it."""

import ast
import inspect
from pathlib import Path

from opsmath.cases.subject import Bench
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.expectation import Expectation
from opsmath.verify.search.space import Space

_MAX_WORDS = 48


def words_of_reference(bench: Bench, space: Space, at: int) -> list[str]:
    """Those in its file for which it has a result, and another than for a word that means nothing."""
    reference = bench.reference
    if reference is None or not inspect.isfunction(reference.function) or not reference.takes(space.settings[at].name):
        return []
    file = Path(reference.function.__code__.co_filename)
    nodes = ast.walk(ast.parse(file.read_bytes())) if file.is_file() else ()
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    words = dict.fromkeys(word for word in constants if isinstance(word, str) and word.replace("-", "_").isidentifier())

    def answer(word: str) -> list[bytes] | None:
        try:
            results = Expectation(bench, space.case(space.with_setting(space.origin, at, word))).results
        except (EndOfTrialError, MemoryError):
            return None
        return [result.tobytes() for result in results or ()]

    meaningless = answer("?")
    return [word for word in list(words)[:_MAX_WORDS] if answer(word) not in (None, meaningless)]
