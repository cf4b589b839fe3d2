"""From a tiling key to the kernel's branch, its tiling struct and its dtype macros, by the rules of C++."""

import pytest

from opsmath.base.errors import OpsmathError
from support import cli
from support.kernels import built_copy, write_kernel


@pytest.fixture
def kernel(workspace, tmp_path):
    def build(text):
        write_kernel(workspace, text)
        return built_copy(workspace, tmp_path)

    return build


def test_a_condition_has_the_precedence_of_cpp(kernel):
    call = kernel("""ENTRY {
        REGISTER_TILING_DEFAULT(First);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR & 2 == 0", Word<1>);
        REGISTER_TILING_FOR_TILINGKEY("(TILING_KEY_VAR & 2) != 0", Word<2>);
        GET_TILING_DATA(data, tiling);
        if (TILING_KEY_IS(1) || TILING_KEY_IS(2)) Put(y, data.word);
    }""")
    assert [call(1), call(2)] == [11, 33]


def test_a_kernel_that_names_no_key_reads_the_struct_of_the_key_that_it_is_launched_with(kernel):
    call = kernel("""
    #define TWENTY 20
    namespace keys { constexpr int kThirty = 30; }
    ENTRY {
        constexpr int kForty = 40;
        REGISTER_TILING_DEFAULT(First);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 0b101 || TILING_KEY_VAR == 010", Word<1>);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1'000 || " "TILING_KEY_VAR == TWENTY", Word<2>);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == keys::kThirty ? true : TILING_KEY_VAR == kForty", Word<1>);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 50 + -7 / 2", Word<2>);
        REGISTER_TILING_FOR_TILINGKEY("3 > TILING_KEY_VAR > 1", Word<1>);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR - 2 > 1 << 30", Word<2>);
        GET_TILING_DATA(data, tiling);
        Put(y, data.word);
    }""")
    expected = {5: 22, 8: 22, 10: 11, 1000: 33, 20: 33, 30: 22, 40: 22, 47: 33, 46: 11, 2: 11, 1: 33, 0: 33}
    assert {key: call(key) for key in expected} == expected


def test_a_key_without_a_struct_fails_its_launch(kernel):
    call = kernel("""ENTRY {
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR < sizeof(DTYPE_X)", Word<1>);
        GET_TILING_DATA(data, tiling);
        Put(y, data.word);
    }""")
    assert call(3) == 22
    with pytest.raises(OpsmathError, match="no struct is registered for the key 3"):
        call(3, "int16")


def test_a_key_may_be_any_constant_expression(kernel):
    call = kernel("""
    enum class Mode { kWide = 7 };
    ENTRY {
        constexpr int kByType = 100 + sizeof(DTYPE_X);
        if constexpr (TILING_KEY_IS(static_cast<int>(Mode::kWide) + 010)) Put(y, 1);
        else if constexpr (TILING_KEY_IS(kByType)) Put(y, 2);
    }""")
    assert [call(15), call(104), call(102, "int16")] == [1, 2, 2]
    with pytest.raises(OpsmathError, match=r"key 104, but .* only the keys \[15, 102\]"):
        call(104, "int16")


def test_a_key_that_is_known_only_at_run_time_opens_the_kernel_to_all(kernel):
    call = kernel("""ENTRY {
        GET_TILING_DATA_WITH_STRUCT(First, data, tiling);
        Put(y, TILING_KEY_IS(1) ? 1 : TILING_KEY_IS(data.word) ? 2 : 3);
    }""")
    assert [call(1), call(11), call(12)] == [1, 2, 3]


def test_a_dtype_macro_counts_when_only_one_key_reads_it(kernel):
    call = kernel("""ENTRY {
        if (TILING_KEY_IS(1 + 1)) Put(y, -1);
        TILING_KEY_IS(3);
    #if TILING_KEY_VAR == 3
    #if ORIG_DTYPE_X == DT_INT8
        Put(y, 8);
    #else
        Put(y, sizeof(DTYPE_X));
    #endif
    #endif
    }""")
    assert [call(2), call(3), call(3, "int16"), call(3, "int8")] == [-1, 4, 2, 8]


def test_a_mistake_in_a_condition_is_blamed_on_its_line(workspace):
    write_kernel(
        workspace,
        """ENTRY {
        REGISTER_TILING_DEFAULT(First);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == kUnheardOf", Word<1>);
        GET_TILING_DATA(data, tiling);
        if (TILING_KEY_IS(1)) Put(y, data.word);
    }""",
    )
    assert "chosen.cpp:6: kUnheardOf is declared neither" in cli.opsmath(workspace, "--ops=chosen", status=1).stderr
