"""Programs whose kernels start cube cores."""

from support.cli import edit, opsmath, write_files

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


def test_each_core_runs_its_own_side_and_host_code_runs_once(tmp_path, sources):
    result = opsmath(tmp_path, "--run", *sorted((sources / "sides").iterdir()))
    assert result.stdout.splitlines()[1:] == SIDES.replace(", ", "\n").splitlines()
    assert not result.stderr


def test_a_header_that_only_the_cube_side_reads_is_watched(tmp_path):
    write_files(tmp_path, {"tell.asc": ONE_SIDED, "number.h": "#define NUMBER 1\n"})
    assert opsmath(tmp_path, "--run", "tell.asc").stdout.endswith("\n1\n")
    edit(tmp_path / "number.h", "1", "2")
    assert opsmath(tmp_path, "--run", "tell.asc").stdout.endswith("\n2\n")
