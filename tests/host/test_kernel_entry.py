"""Finding a kernel's entry, whatever else its source holds."""

import codecs

import pytest

from support import cli
from support.kernels import built_copy, write_kernel


@pytest.mark.parametrize(("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "gbk")])
def test_launches_are_left_out_and_their_look_alikes_are_not(workspace, tmp_path, mark, encoding):
    kernel = write_kernel(
        workspace,
        """
    #include "seven.h"
    const char* const kDecoy = "__global__ void chosen(int); f<<<1>>>(2)";  // nor g<<<3>>>(4)
    template <typename, int> __global__ __aicore__ void other(GM_ADDR) {}
    ENTRY { Put(y, kSeven * 1000 + __builtin_strlen(kDecoy) * 10 + sizeof("NAME")); }
    void Launch(void* p, bool first) {
        if (first) ::other<Word<1>, 2><<<8, nullptr /* ; */,
                                         p>>>([] { return nullptr; }());
        else chosen<<<1, nullptr, p>>>(p, p, p, p);
    }
    static_assert(__LINE__ == 14);
    """,
    )
    kernel.with_name("seven.h").write_text("constexpr int kSeven = 7;")
    text = kernel.read_text().replace("NAME", "算子").replace("\n", "\r\n")
    kernel.write_bytes(mark + text.encode(encoding))
    assert built_copy(workspace, tmp_path)(0) == 7000 + 400 + len("算子".encode(encoding)) + 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "void chosen(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) {}\n__global__ __aicore__ void other(GM_ADDR) {}",
            "chosen.cpp needs a __global__ function named chosen; it has other",
        ),
        (
            "__global__ __aicore__ void chosen(GM_ADDR x, GM_ADDR y) {}",
            "the kernel chosen has 2 parameters, but is passed x, y, workspace, tiling",
        ),
        ("unheard_of ENTRY {}", "chosen.cpp:4: unheard_of is declared neither"),
    ],
)
def test_a_wrong_entry_is_named(workspace, text, message):
    write_kernel(workspace, text)
    assert message in cli.opsmath(workspace, "--ops=chosen", status=1).stderr


def test_another_operators_kernel_is_found_under_any_condition_and_not_from_a_comment(workspace, tmp_path):
    for name in ("wanted", "mentioned"):
        cli.write_files(workspace, {f"math/{name}/op_kernel/value.h": "constexpr int kValue = 5;"})
    write_kernel(
        workspace,
        """/*
    #include "../mentioned/value.h"
    */
    #if ORIG_DTYPE_X == DT_INT8
    # /* only here */ include "../wanted/value.h"
    #else
    constexpr int kValue = 1;
    #endif
    ENTRY { Put(y, kValue); }""",
    )
    call = built_copy(workspace, tmp_path)
    assert [call(0), call(0, "int8")] == [1, 5]
    assert [link.name for link in workspace.glob("build/opsmath/sim/operators/*/kernels/*/[!.]*")] == ["wanted"]


def test_a_template_with_explicit_arguments_is_found_in_the_namespace_of_its_operands(workspace, tmp_path):
    write_kernel(
        workspace,
        """ENTRY {
        AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECCALC, 0, 64);
        Duplicate<int32_t>(tile, 7, 64);
        AscendC::PipeBarrier<PIPE_ALL>();
        Muls<int32_t, true>(tile, tile, 6, 64, 1, {});
        AscendC::PipeBarrier<PIPE_ALL>();
        Put(y, tile.GetValue(0));
    }""",
    )
    assert built_copy(workspace, tmp_path)(0) == 42
