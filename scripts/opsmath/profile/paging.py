"""Device memory whose data lies in a temporary file, so that only the pages in use take the host's memory."""

import ctypes
import mmap
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from opsmath.base.errors import OpsmathError

_MAP_FIXED = 0x10

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long]
_libc.mmap.restype = ctypes.c_void_p


class Contents(NamedTuple):
    """Of one allocation of the simulator, which starts on a page."""

    address: int
    size: int
    pattern: bytes = b""  # repeated to fill it; none for zeros


@contextmanager
def kept_in_files(simulator: ctypes.CDLL, allocations: Sequence[Contents]) -> Iterator[None]:
    """A file lasts until its allocation is freed. Within the block, launches release pages as they bring them in."""
    try:
        for allocation in allocations:
            _map_to_file(allocation)
    except OSError as error:
        size = sum(allocation.size for allocation in allocations)
        raise OpsmathError(
            f"the kernel reads its data, so its {size >> 20:,} MiB of tensors must lie in {tempfile.gettempdir()}: "
            f"{error.strerror}; TMPDIR chooses another folder"
        ) from None
    ranges = np.array([(address, address + size) for address, size, _ in allocations], np.uint64)
    simulator.opsim_page_out(ctypes.c_void_p(ranges.ctypes.data), ctypes.c_uint64(len(ranges)))
    try:
        yield
    finally:
        simulator.opsim_page_out(None, ctypes.c_uint64(0))


def _map_to_file(allocation: Contents) -> None:
    address, size, pattern = allocation
    with tempfile.TemporaryFile() as file:
        os.posix_fallocate(file.fileno(), 0, size)  # or a full disk would crash the kernel
        for offset in range(0, size, len(pattern)) if pattern else ():
            file.write(pattern[: size - offset])
        file.flush()
        access = mmap.PROT_READ | mmap.PROT_WRITE
        if _libc.mmap(address, size, access, mmap.MAP_SHARED | _MAP_FIXED, file.fileno(), 0) != address:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
