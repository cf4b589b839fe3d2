"""Device memory whose data lies in a temporary file, so that only the pages in use take the host's memory."""

import ctypes
import mmap
import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from opsmath.base.errors import OpsmathError

_MAP_FIXED = 0x10
_RELEASE_SECONDS = 0.005

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long]
_libc.mmap.restype = ctypes.c_void_p
_libc.madvise.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


class Contents(NamedTuple):
    """Of one allocation of the simulator, which starts on a page."""

    address: int
    size: int
    pattern: bytes = b""  # repeated to fill it; none for zeros


@contextmanager
def kept_in_a_file(allocations: Sequence[Contents]) -> Iterator[None]:
    """The file lasts until the allocations are freed. Within the block, their pages are released as they come in."""
    try:
        for allocation in allocations:
            _map_to_file(allocation)
    except OSError as error:
        size = sum(allocation.size for allocation in allocations)
        raise OpsmathError(
            f"the kernel reads its data, so its {size >> 20:,} MiB of tensors must lie in {tempfile.gettempdir()}: "
            f"{error.strerror}; TMPDIR chooses another folder"
        ) from None
    done = threading.Event()

    def release() -> None:
        while not done.wait(_RELEASE_SECONDS):
            for address, size, _ in allocations:
                _libc.madvise(address, size, mmap.MADV_DONTNEED)

    releaser = threading.Thread(target=release)
    releaser.start()
    try:
        yield
    finally:
        done.set()
        releaser.join()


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
