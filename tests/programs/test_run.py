"""--run: programs that hold kernels and host code together."""

import codecs
import json
import re

import pytest

from support.cli import edit, opsmath, write_files
from support.gdb import needs_gdb
from support.programs import line_with, readme_program

FORMS = """\
text: k<<<1>>>() "<<<
structure: 0.5 2.5 4.5 6.5 8.5 10.5 12.5 14.5 16.5 18.5 20.5 22.5 24.5 26.5 28.5 30.5
braces: -14 -15
deduced: 3
null: 6
default: 14
overloaded: 1
overloaded: 2
element: 5
pointer in a structure: 8
pointer in memory: 9
core 0 has 0.5
and no more
core 1 has 0.5
and no more
arguments:  a b --ops; line {}
"""
FOREIGN = "which is not from aclrtMalloc or has been freed"
# What standard error must say, and the mark of the line that it must name.
FAULTS = {
    "overrun": (r"global-write-out-of-bounds.*64 bytes past the end of its 256 bytes\n.*target \+ 32", "// writes"),
    "heap": (rf"global-read-out-of-bounds.*\n.*new float.*{FOREIGN}", "// reads"),
    "variable": (rf"global-read-out-of-bounds.*\n.*hostsOwn.*{FOREIGN}", "// reads"),
    "freed": (rf"global-read-out-of-bounds.*\n.*source, {FOREIGN}", "// reads"),
    "freed early": ("copy failed: aclrtFree released its memory before it ended", None),
    "never filled": ("uninitialized-store.*a part of middle that nothing had written", "// writes"),
    "never cleared": ("uninitialized-store.*accumulates into memory that nothing has cleared\n.*target", "// writes"),
    "stream second": ("copy was not launched: the second value in <<<>>> must be 0 or nullptr", None),
    "no blocks": ("spin was not launched: the block count is 0", None),
    "no device": ("spin was not launched: .*aclrtSetDevice", None),
    "plain call": ("calling a kernel without <<<>>>(.|\n)*died of SIGABRT", None),
    "host assertion": ("assertion failed: !faulty is false", "assert(!faulty)"),
    "status": ("error: faults: exit status 3", None),
}
SETTER = """
#include "kernel_operator.h"
template <typename T>
struct Kernel {{
    static constexpr T kTable[2] = {{{0}, {0}}};
    __aicore__ inline void Process(__gm__ T* y) {{ y[{0}] = kTable[AscendC::GetBlockIdx()] + Value(); }}
    __aicore__ T Value();
}};
template <typename T>
__aicore__ T Kernel<T>::Value() {{ return VALUE; }}
template <int>
__global__ __vector__ void set{0}(__gm__ float* y) {{ Kernel<float>().Process(y); }}
template __global__ __vector__ void set{0}<1>(__gm__ float*);
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("programs")


def printed(result):
    return result.stdout.partition("\n")[2]


def test_every_form_of_launch(folder, sources):
    result = opsmath(folder, "--run", sources / "forms.asc", "--", "a b", "--ops")
    assert printed(result) == FORMS.format(line_with(sources / "forms.asc", "__builtin_LINE"))
    assert not result.stderr


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_the_run_though_the_program_ignores_it(folder, sources, fault):
    message, mark = FAULTS[fault]
    source = sources / "faults.asc"
    report = opsmath(folder, "--run", source, "--", fault, status=1).stderr
    assert re.search(message, report), report
    assert not mark or f"faults.asc:{line_with(source, mark)}: " in report
    assert not opsmath(folder, "--run", source, "--", fault, "mended").stderr


@needs_gdb
def test_debug_stops_at_the_finding(folder, sources):
    source = sources / "faults.asc"
    run = opsmath(folder, "--run", source, "--debug", "--", "overrun", typed="print count\nprint tile\n", status=None)
    assert f"faults.asc:{line_with(source, '// writes')}: error: [global-write-out-of-bounds]" in run.stdout
    assert "$1 = 48" in run.stdout
    assert "$2 = LocalTensor<float> of 64 elements (16 unwritten)" in run.stdout


def test_the_readmes_program_and_the_race_that_it_suggests(tmp_path):
    source = write_files(tmp_path, {"twice.asc": readme_program()}) / "twice.asc"
    journal = {"OPSMATH_SIM_JOURNAL": str(tmp_path / "journal")}
    assert printed(opsmath(tmp_path, "--run", "twice.asc", env=journal)) == "2046\n"
    assert json.loads((tmp_path / "journal").read_text())["operator"] == "twice<128>"
    edit(source, "PipeBarrier<PIPE_ALL>();  //", "//")
    report = opsmath(tmp_path, "--run", "twice.asc", status=1).stderr
    assert f"twice.asc:{line_with(source, 'Muls(')}: error: [pipe-race]" in report


def test_a_source_as_people_save_it(tmp_path):
    text = readme_program().replace("#include <vector>", "#include <vector>  // 两倍").replace("\n", "\r\n")
    folder = tmp_path / "a 'b' $c 算子"
    folder.mkdir()
    (folder / "with bom.ASC").write_bytes(codecs.BOM_UTF8 + text.encode())
    (folder / "gbk.cpp").write_bytes(text.encode("gbk"))
    for name in ("with bom.ASC", "gbk.cpp"):
        assert printed(opsmath(folder, "--run", name)) == "2046\n"
    (folder / "wide.asc").write_text(text, "utf-16")
    assert "wide.asc is in UTF-16" in opsmath(folder, "--run", "wide.asc", status=2).stderr


def test_sources_keep_their_own_classes_and_are_compiled_only_when_changed(tmp_path, sources):
    main = """
        #include "device.h"
        template <int> __global__ __vector__ void set0(__gm__ float*);
        template <int> __global__ __vector__ void set1(__gm__ float*);
        extern "C" int blocks();
        int main() {
            Device device;
            float* y = device.Allocate<float>(2);
            set0<1><<<blocks(), 0, device.stream>>>(y);
            set1<1><<<blocks(), 0, device.stream>>>(y);
            device.Print("y", y, 2);
        }"""
    files = {"main.cpp": main, "0.asc": SETTER.format(0), "1.asc": f'#include "value.h"\n{SETTER.format(1)}'}
    files["blocks.c"] = "int blocks(void) { int class = 1; return class; }"
    write_files(tmp_path, files | {"late/value.h": "#undef VALUE\n#define VALUE 20\n"})
    command = "--run", "main.cpp", "-DVALUE=10", "-I", sources, *files, "-Iearly", "-Ilate", "-v"
    assert printed(opsmath(tmp_path, *command)) == "y: 10 21\n"
    assert ".asc" not in opsmath(tmp_path, *command).stderr
    edit(tmp_path / "late/value.h", "20", "25")
    assert printed(opsmath(tmp_path, *command)) == "y: 10 26\n"
    write_files(tmp_path, {"early/value.h": "#undef VALUE\n#define VALUE 30\n"})
    again = opsmath(tmp_path, *command)
    assert printed(again) == "y: 10 31\n"
    assert "1.asc" in again.stderr
    assert "0.asc" not in again.stderr
    opsmath(tmp_path, "--make_clean")
    assert not (tmp_path / "build").exists()


def test_the_cubes_short_names_leave_a_programs_own_alone(tmp_path):
    text = (
        readme_program()
        .replace("twice", "inc")
        .replace("<vector>", "<iostream>\n#include <vector>\nusing namespace std;")
    )
    source = write_files(tmp_path, {"inc.asc": text}) / "inc.asc"
    edit(source, 'printf("%g\\n", values.back());', "cout << dec << values.back() << endl;")
    assert printed(opsmath(tmp_path, "--run", source)) == "2046\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("aclrtFree(device);", "aclrtFree(devise);", "devise is declared neither by the simulator nor by the program"),
        ("stream>>>(device)", "stream>>>(values.size())", r"twice.asc:{}: the kernel takes \(float\*\), and is given"),
        ("stream>>>(device)", "stream>>(device)", "twice.asc:{}: expected"),
        ("__vector__ void", "__mix__(2, 1) void", r"twice.asc:{}: __mix__ takes \(1, 0\)"),
        ("    Muls(", "    delete new int; Muls(", "twice.asc:{}: a kernel cannot use `new`"),
        ("<vector>", '"absent.h"', "twice.asc:{}: the header absent.h .* name its folder with -I"),
    ],
)
def test_an_error_is_named_at_its_line(tmp_path, old, new, message):
    source = write_files(tmp_path, {"twice.asc": readme_program()}) / "twice.asc"
    line = line_with(source, old)
    edit(source, old, new)
    assert re.search(message.format(line), opsmath(tmp_path, "--run", source, status=1).stderr.splitlines()[-1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--run", "notes.txt", "5"], "notes.txt is no .asc"),
        (["--run", "absent.asc"], "absent.asc is not a file; a program's own arguments go after --"),
        (["--run", "a.asc", "--ops=floor"], "leave --ops and --ops-dir out"),
        (["--profile", "a.asc", "--shape=8"], "--shape goes only with --profile"),
        (["--verify", "-DX"], "-D goes only with --run or --profile FILE"),
    ],
)
def test_a_wrong_call(tmp_path, arguments, message):
    write_files(tmp_path, {"notes.txt": "", "a.asc": ""})
    assert message in opsmath(tmp_path, *arguments, status=2).stderr
