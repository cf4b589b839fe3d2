"""Keeping a case within the host's memory."""

import resource
from collections.abc import Iterator
from pathlib import Path

NO_DEVICE_MEMORY = 207001  # ACL_ERROR_RT_MEMORY_ALLOCATION
PIECE = 2**18  # elements that are worked on at a time, so that temporaries stay small


def pieces(size: int) -> Iterator[slice]:
    return (slice(start, start + PIECE) for start in range(0, size, PIECE))


def _kibibytes(path: str, key: str) -> int:
    lines = Path(path).read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(key))


def available_bytes() -> int:
    """The least that the machine, the container and `ulimit -v` leave."""
    limits = [_kibibytes("/proc/meminfo", "MemAvailable:") + _kibibytes("/proc/meminfo", "SwapFree:")]
    for file in map(Path, ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")):
        if file.is_file() and (text := file.read_text().strip()).isdigit():
            limits.append(int(text))
    if (space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(space - _kibibytes("/proc/self/status", "VmSize:"))
    return min(limits)


def require_memory(needed: int) -> None:
    """Linux would grant the memory, and kill a process when it is touched."""
    if needed > 64 * PIECE and needed > (available := available_bytes()):
        raise MemoryError(f"it needs about {needed / 2**30:.1f} GiB, and {available / 2**30:.1f} GiB are free")
