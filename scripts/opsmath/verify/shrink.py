"""From a case that fails to a small and plain one that fails in the same way."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from opsmath.cases.case import Case
from opsmath.cases.spec import Spec
from opsmath.verify.result import Fault, Outcome

_SMALL_SIZES = (1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257, 512, 513)
_MAX_RUNS = 80


def shrink(case: Case, fault: Fault, spec: Spec, run: Callable[[Case], Outcome]) -> tuple[Case, Fault]:
    tried = {case.to_json()}
    while len(tried) < _MAX_RUNS:
        for simpler in _simpler(case, fault, spec):
            if simpler.to_json() in tried or len(tried) >= _MAX_RUNS:
                continue
            tried.add(simpler.to_json())
            if same := run(simpler).fault_like(fault):
                case, fault = simpler, same
                break
        else:
            break
    return case, fault


def _simpler(case: Case, fault: Fault, spec: Spec) -> Iterator[Case]:
    """The boldest steps come first. None leaves the shapes that the operator declares."""
    yield replace(case, entry=None)  # so that a hand-written function is not blamed for the kernel
    yield replace(case, layout="contiguous")
    yield replace(case, inplace=False)
    shape = case.common_shape
    if not shape or not case.size or not spec.derive_shapes:
        return
    if fault.culprits:
        ranges = {name: (value, value) for name, value in fault.culprits.items()}
        yield replace(case.with_size(1), data="ordinary", ranges={**case.ranges, **ranges})
    if 1 in spec.ranks:
        yield case.with_shape((case.size,))
    yield from (case.with_size(size) for size in _SMALL_SIZES if size < case.size)
    for axis, length in enumerate(shape):
        # Taking off a power of two keeps the tail, on which a fault often depends.
        steps = (1 << power for power in reversed(range((length - 1).bit_length())))
        for shorter in (length // 2, *(length - step for step in steps)):
            if shorter:
                yield case.with_shape((*shape[:axis], shorter, *shape[axis + 1 :]))
