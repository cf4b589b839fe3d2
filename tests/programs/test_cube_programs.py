"""Programs whose kernels start cube cores."""

import re

import pytest

from support.cli import edit, opsmath, write_files
from support.gdb import needs_gdb
from support.programs import line_with

SIDES = """\
started
vector v0, vector v1
cube c0, cube c1
mixed c0, mixed v0, mixed v1, mixed c1, mixed v2, mixed v3
stated c0, stated v0, stated c0, stated v0
elsewhere c7, elsewhere v7
calls_out c4, calls_out v4
workspace 1 16, workspace 1 16
"""
RACING = """
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __mix__(1, 2) void race()
{
    TPipe pipe;
    TQue<TPosition::A2, 1> queue;
    pipe.InitBuffer(queue, 1, 512);
    LocalTensor<half> loaded(TPosition::A1, 0, 256), left = queue.AllocTensor<half>();
    Fill(loaded, InitConstValueParams<half>(1, 16, 0, 1.5));
    if (GetBlockIdx() != 1) PipeBarrier<PIPE_ALL>();
    LoadData(left, loaded, LoadData2DParams{0, 1, 0, 0, 0, false, 0});
    queue.FreeTensor(left);
}
int main()
{
    aclrtSetDevice(0);
    race<<<2>>>();
}
"""
ONE_SIDED = """
#include "acl/acl.h"
#ifdef __DAV_C220_CUBE__
#include "number.h"
#else
#define NUMBER 0
#endif
__global__ __cube__ void tell() { printf("%d\\n", NUMBER); }
int main()
{
    aclrtSetDevice(0);
    tell<<<1>>>();
}
"""
LAUNCHING = """
#include "acl/acl.h"
template <typename T> __global__ __aicore__ void deduced(T number);
__global__ __aicore__ void matmul(int number);
__global__ __aicore__ void matmul(float number);
extern "C" __global__ __aicore__ void defaulted(int number = 4);
int main()
{
    aclrtSetDevice(0);
    deduced<<<1>>>(1);
    matmul<<<1>>>(2);
    matmul<<<1>>>(3.0F);
    defaulted<<<1>>>();
}
"""
LAUNCHED = """
#include "kernel_operator.h"
__aicore__ void Tell(const char* name, int n) { printf("%s %c%d\\n", name, g_coreType == AscendC::AIC ? 'c' : 'v', n); }
template <typename T> __global__ __aicore__ void deduced(T number)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
    Tell("deduced", number);
}
template __global__ __aicore__ void deduced(int);
__global__ __cube__ void matmul(int number) { Tell("matmul", number); }
__global__ __vector__ void matmul(float number) { Tell("matmul", number); }
extern "C" __global__ __cube__ void defaulted(int number) { Tell("defaulted", number); }
"""
GLOBALS = """
#include "acl/acl.h"
int early = 3, assigned, table[2];
int Doubled(int number) { return table[1] = 2 * number; }
static const int late = Doubled(early);
struct Made { Made() : number(Doubled(1)) {} int number; } made;
__BLOCK_LOCAL__ inline int own = 100;
__aicore__ int Shadowing() { int table[] = {20, 27}; return table[early / 2]; }
__global__ __vector__ void vector() { printf("%d\\n", late); }
__global__ __cube__ void cube() { printf("%d\\n", USED); }
int main()
{
    aclrtSetDevice(0);
    assigned = 1;
    vector<<<1>>>();
    cube<<<2>>>();
}
"""


def test_each_core_runs_its_own_side_and_host_code_runs_once(tmp_path, sources):
    result = opsmath(tmp_path, "--run", *sorted((sources / "sides").iterdir()))
    assert result.stdout.splitlines()[1:] == SIDES.replace(", ", "\n").splitlines()
    assert not result.stderr
    failed = opsmath(tmp_path, "--run", *sorted((sources / "sides").iterdir()), "--", "more", status=1)
    assert "[assertion-failed] count == allowed.GetValue(1) is false\n    cube core 0" in failed.stderr


def test_a_launch_starts_the_cores_that_another_source_gives_its_kernel(tmp_path):
    write_files(tmp_path, {"main.asc": LAUNCHING, "kernels.asc": LAUNCHED})
    lines = opsmath(tmp_path, "--run", "main.asc", "kernels.asc").stdout.splitlines()[1:]
    assert lines == ["deduced c1", "deduced v1", "matmul c2", "matmul v3", "defaulted c4"]


@pytest.mark.parametrize("variable", ["late", "made.number", "table[1]", "assigned"])
def test_a_variable_that_only_the_host_sets_is_refused_on_a_cube_core(tmp_path, variable):
    source = write_files(tmp_path, {"globals.asc": GLOBALS.replace("USED", variable)}) / "globals.asc"
    name = re.split(r"\W", variable)[0]
    error = f"globals.asc:{line_with(source, '__cube__')}: a cube core cannot use {name}, which host code"
    assert error in opsmath(tmp_path, "--run", source, status=1).stderr


def test_other_variables_have_their_values(tmp_path):
    write_files(tmp_path, {"globals.asc": GLOBALS.replace("USED", "early + Shadowing() + own++")})
    assert opsmath(tmp_path, "--run", "globals.asc").stdout.split()[-3:] == ["6", "130", "130"]


def test_a_header_that_only_the_cube_side_reads_is_watched(tmp_path):
    write_files(tmp_path, {"tell.asc": ONE_SIDED, "number.h": "#define NUMBER 1\n"})
    assert opsmath(tmp_path, "--run", "tell.asc").stdout.endswith("\n1\n")
    edit(tmp_path / "number.h", "1", "2")
    assert opsmath(tmp_path, "--run", "tell.asc").stdout.endswith("\n2\n")


@needs_gdb
def test_gdb_stops_on_a_cube_core_and_shows_its_tensors(tmp_path):
    source = write_files(tmp_path, {"racing.asc": RACING}) / "racing.asc"
    typed = "print $cube() * 10 + $core()\nprint loaded\nprint queue\n"
    session = opsmath(tmp_path, "--run", source, "--debug", typed=typed, status=None).stdout
    assert f"racing.asc:{line_with(source, 'LoadData(')}: error: [pipe-race]" in session
    assert "This is cube core 1.\n" in session
    assert "$1 = 11\n" in session
    assert "$2 = LocalTensor<half> of 256 elements in A1 at 0x0 = {1.5" in session
    assert "$3 = TQue<A2> of depth 1 with 1 buffer of 512 bytes = {[0] = held, <unwritten>}" in session
