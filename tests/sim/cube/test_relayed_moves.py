"""A vector core's part in the ways into the cube unit, and the calls that do not compile."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.base.errors import OpsmathError
from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

BLOCKS, ND_TO_NZ, PADDED = range(3)
X = np.random.default_rng(0).integers(1, 1000, (2, 32, 48)).astype(np.float16)


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("relayed_moves.cpp"))


def relay(kernels, way, columns):
    y, system = np.zeros((2, 32, 32), np.float32), Tensor(np.zeros(16 << 20, np.uint8), Role.WORKSPACE)
    return kernels.launch("relay", X, np.eye(32, dtype=np.float16), y, system, way, columns), y


@pytest.mark.parametrize(("way", "columns"), [(BLOCKS, 32), (ND_TO_NZ, 32), (ND_TO_NZ, 21), (PADDED, 25)])
def test_each_vector_core_sends_its_rows_to_the_l1(kernels, way, columns):
    run, y = relay(kernels, way, columns)
    assert run.report == ""
    np.testing.assert_array_equal(y, np.pad(X[..., :columns], [(0, 0), (0, 0), (0, 32 - columns)]))


def test_the_gaps_that_a_padded_copy_leaves_in_global_memory_are_never_written(kernels):
    run, _ = relay(kernels, PADDED, 26)
    assert "never written" in run.report


def test_a_vector_core_passes_over_the_moves_of_its_cube_core(kernels):
    x, y = X.ravel()[:256].copy(), np.zeros(512, np.float16)
    assert kernels.launch("unguarded", x, y).report == ""
    np.testing.assert_array_equal(y, [*[7] * 256, *x])


def test_what_the_a2_lacks_is_refused_by_name():
    calls = {
        "LoadData(h, h, LoadData2DParamsV2())": "LoadData2DParamsV2 is not supported",
        "LoadData(h, h, h, LoadData2DParamsV2(), LoadData2DMxParams())": "LoadData2DMxParams is not supported",
        "LoadData(h, h, LoadData3DParamsV1<half>())": "LoadData3DParamsV1 is not supported",
        "LoadDataWithTranspose(h, h, LoadData2dTransposeParamsV2())": "LoadData2dTransposeParamsV2 is not supported",
        "DataCopy(h, GlobalTensor<half>(), Dn2NzParams())": "Dn2NzParams is not supported",
        "DataCopyL1ToUB(h, h, 16)": "DataCopyL1ToUB is not supported",
        "LoadDataWithStride(h, h, LoadData3DParamsV2<half>())": "LoadDataWithStride is not supported",
        "LoadData(d, d, LoadData2DParams())": "LoadData on the Atlas A2 takes only",
        "LoadData(s, s, LoadData3DParamsV2Pro())": "LoadData in its 3D form on the Atlas A2 takes only",
        "LoadDataWithTranspose(s, s, LoadData2dTransposeParams())": "LoadDataWithTranspose on the Atlas A2 takes only",
        "Fill(d, {1, 1, 0, 0})": "Fill on the Atlas A2 takes only",
        "DataCopy(h, s, DataCopyParams())": "converts only half to float",
    }
    head = '#include "kernel_operator.h"\nusing namespace AscendC; extern "C" __global__ __cube__ void refused() {'
    tensors = "LocalTensor<half> h; LocalTensor<int64_t> d; LocalTensor<int16_t> s;"
    with pytest.raises(OpsmathError) as error:
        compile_kernels(head + tensors + ";".join(calls) + ";}")
    assert [words for words in calls.values() if words not in str(error.value)] == []
