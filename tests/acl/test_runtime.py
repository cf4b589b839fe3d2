"""The ACL runtime, through its C functions."""

import ctypes
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_float, c_int, c_size_t, c_void_p

import numpy as np
import pytest

import opsmath
from opsmath.calling.runtime import CallError, Stream
from support.cli import build

TO_DEVICE, TO_HOST = 1, 2


@pytest.fixture(scope="module")
def package():
    return opsmath.load(build("floor", "sleep").tree)


@pytest.fixture
def acl(package):
    package.runtime.attach()
    library = ctypes.CDLL(str(package.runtime.folder / "libascendcl.so"))
    library.aclGetRecentErrMsg.restype = ctypes.c_char_p
    library.aclGetRecentErrMsg()
    return library


def create(function, *arguments):
    handle = c_void_p()
    assert function(byref(handle), *arguments) == 0
    return handle


def state(function, handle):
    value = c_int(-1)
    assert function(handle, byref(value)) == 0
    return value.value


def sleeping_stream(package):
    stream = Stream(package.runtime)
    package.sleep.prepare(cycles=330_000_000).launch(stream)
    return stream


def test_queued_copies_follow_an_event_of_another_stream(acl, package):
    memory, event, other = (
        create(acl.aclrtMalloc, c_size_t(8), 0),
        create(acl.aclrtCreateEvent),
        create(acl.aclrtCreateStream),
    )
    seen, size = np.zeros(8, np.uint8), c_size_t(8)
    stream = sleeping_stream(package)
    assert acl.aclrtMemsetAsync(memory, size, 7, size, c_void_p(stream.handle)) == 0
    assert acl.aclrtRecordEvent(event, c_void_p(stream.handle)) == 0
    assert acl.aclrtStreamWaitEvent(other, event) == 0
    assert acl.aclrtMemcpyAsync(seen.ctypes, size, memory, size, TO_HOST, other) == 0
    # Freeing memory that queued work will use is the program's mistake, but must not crash it.
    assert acl.aclrtFree(memory) == 0
    assert acl.aclrtSynchronizeDevice() == 0
    assert seen.tolist() == [7] * 8
    assert (state(acl.aclrtQueryEventStatus, event), state(acl.aclrtStreamQuery, other)) == (1, 0)
    assert (acl.aclrtDestroyStream(other), acl.aclrtDestroyEvent(event)) == (0, 0)


def test_waits_can_time_out(acl, package):
    event = create(acl.aclrtCreateEvent)
    stream = sleeping_stream(package)
    assert acl.aclrtRecordEvent(event, c_void_p(stream.handle)) == 0
    assert acl.aclrtSynchronizeStreamWithTimeout(c_void_p(stream.handle), 0) == 507046
    assert acl.aclrtSynchronizeEventWithTimeout(event, 0) == 507047
    assert acl.aclrtEventElapsedTime(byref(c_float()), event, event) == 107006
    assert acl.aclrtSynchronizeEvent(event) == 0


def test_copies_stay_within_their_allocation(acl):
    memory, host = create(acl.aclrtMalloc, c_size_t(16), 0), np.zeros(32, np.uint8)
    assert acl.aclrtMemcpy(memory, c_size_t(16), host.ctypes, c_size_t(17), TO_DEVICE) == 107000
    assert acl.aclrtMemcpy(host.ctypes, c_size_t(32), memory, c_size_t(17), TO_HOST) == 107000
    assert b"ends after 16 bytes" in acl.aclGetRecentErrMsg()
    assert acl.aclGetRecentErrMsg() is None
    assert acl.aclrtFree(memory) == 0
    assert acl.aclrtMemcpy(memory, c_size_t(16), host.ctypes, c_size_t(16), TO_DEVICE) == 107000
    assert acl.aclrtFree(memory) == 107000


def test_memory_is_limited_to_the_chips(acl):
    assert acl.aclrtMalloc(byref(c_void_p()), c_size_t(2**36 + 1), 0) == 207001
    assert acl.aclrtMalloc(byref(c_void_p()), c_size_t(0), 0) == 100000


def test_dead_handles_are_refused(acl):
    stream, event = create(acl.aclrtCreateStream), create(acl.aclrtCreateEvent)
    assert (acl.aclrtDestroyStream(stream), acl.aclrtDestroyEvent(event)) == (0, 0)
    assert (acl.aclrtSynchronizeStream(stream), acl.aclrtDestroyStream(stream)) == (107003, 107003)
    assert acl.aclrtSynchronizeEvent(event) == 100000


def test_each_thread_needs_a_context(acl):
    def in_new_thread():
        refused = acl.aclrtCreateStream(byref(c_void_p())), acl.aclrtSetDevice(8)
        assert acl.aclrtSetDevice(3) == 0
        stream = create(acl.aclrtCreateStream)
        assert acl.aclrtResetDevice(3) == 0
        return *refused, acl.aclrtSynchronizeStream(stream), acl.aclrtSynchronizeStream(None)

    with ThreadPoolExecutor() as pool:
        assert pool.submit(in_new_thread).result() == (107002, 107001, 107003, 107002)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_child_of_a_fork_is_refused_an_inherited_stream_and_gets_its_own(acl, package):
    def in_child():
        assert acl.aclrtSynchronizeDevice() == 0
        with pytest.raises(CallError, match="does not survive fork"):
            busy.synchronize()
        assert package.floor(np.full(8, 2.5, np.float32)).tolist() == [2] * 8

    package.floor(np.ones(8, np.float32))
    busy = sleeping_stream(package)
    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    child.start()
    child.join(60)
    busy.synchronize()
    assert child.exitcode == 0


def test_float16_conversions(acl):
    acl.aclFloatToFloat16.restype, acl.aclFloat16ToFloat.restype = ctypes.c_uint16, c_float
    for value in (0.1, -65504.0, 6e-8):
        bits = acl.aclFloatToFloat16(c_float(value))
        assert (bits, acl.aclFloat16ToFloat(bits)) == (np.float16(value).view(np.uint16), np.float16(value))
