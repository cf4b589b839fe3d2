"""The headers that all generated wrappers share, by themselves."""

import ctypes
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsmath.calling.call import CValues
from opsmath.generate.aclnn import WRAPPER
from support.aclnn import layouts, shapes

SOURCE = """#include "opsmath_overlap.h"
extern "C" bool Shared(const aclTensor* one, const aclTensor* other) { return Overlap(one, other); }
"""


def compile_with(simulator, *arguments):
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-isystem{simulator.include}", f"-I{WRAPPER}"]
    subprocess.run(["g++", *flags, *arguments], check=True)


@pytest.mark.parametrize("name", ["opsmath_call.h", "opsmath_parameter.h", "opsmath_steps.h"])
def test_a_header_includes_what_it_needs(simulator, name):
    compile_with(simulator, "-fsyntax-only", "-include", name, "-xc++", "/dev/null")


@pytest.fixture(scope="module")
def shared(simulator, api, tmp_path_factory):
    source = tmp_path_factory.mktemp("overlap") / "shared.cpp"
    source.write_text(SOURCE)
    compile_with(simulator, "-shared", "-fPIC", source, f"-L{simulator.lib}", "-lnnopbase", "-o", f"{source}.so")
    function = ctypes.CDLL(f"{source}.so").Shared
    function.restype = ctypes.c_bool
    return function


@given(st.data(), shapes, shapes)
def test_an_overlap_is_never_invented_and_never_missed_between_contiguous_views(api, shared, data, first, second):
    (*one, one_size), (*other, other_size) = data.draw(layouts(first)), data.draw(layouts(second))
    memory = np.zeros(max(one_size, other_size), np.float32)
    whole, values = api.tensor(memory), CValues(api.runtime)
    views = api.view(whole, first, *one), api.view(whole, second, *other)
    arrays = [view.view_of(memory) for view in views]
    found = shared(*(values.convert("aclTensor", view) for view in views))
    if all(array.flags.c_contiguous for array in arrays):
        assert found == np.shares_memory(*arrays)
    else:
        assert np.shares_memory(*arrays) or not found
