"""Matmul's results on a cube core and for vector cores, against NumPy. Small whole numbers make them exact."""

import itertools

import numpy as np
import pytest

from opsmath.direct import compile_kernels
from opsmath.trace import tracing
from support import matmuls
from support.matmuls import DTYPES, KINDS, multiply, padded, stored, tiling_of, to_nz

UNTOUCHED = 99
SIGNED = 1 << 46


@pytest.fixture(scope="module")
def kernels():
    return matmuls.compiled()


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def small(rng, *shape):
    return rng.integers(-2, 3, shape)


def halves(*matrices):
    return (stored(matrix, "half") for matrix in matrices)


def blank(size, dtype="float"):
    return np.full(size, UNTOUCHED, DTYPES[dtype])


def blocks_in_order(c, tiling):
    """The manual's order, in which stepN or stepM blocks go together."""
    height, width = tiling["baseM"], tiling["baseN"]
    places = itertools.product(range(-(-c.shape[0] // height)), range(-(-c.shape[1] // width)))
    if tiling.get("iterateOrder"):
        places = sorted(places, key=lambda at: (at[0] // tiling["stepM"], at[1], at[0]))
    else:
        places = sorted(places, key=lambda at: (at[1] // tiling["stepN"], at[0], at[1]))
    return np.concatenate([c[i * height :, j * width :][:height, :width].ravel() for i, j in places])


def any_tiling(rng, kind, m, n, k):
    whole_fractals = kind.c0 > 16 and kind.formats != "ND ND ND"
    unit = max(16, kind.c0) if whole_fractals or kind.dtype == "int4b_t" else 16
    base = [int(rng.integers(1, 4)) * each for each in (unit if whole_fractals else 16, unit, max(16, kind.c0))]
    blocks_along_k = -(-k // base[2])
    tiling = tiling_of(m, n, k, base, iterateOrder=rng.integers(2))
    for name, axis, side in ("AMa", "BNb"):
        if rng.integers(2):
            step, step_k = int(rng.integers(1, 4)), blocks_along_k
        else:
            step, step_k = int(rng.integers(1, 3)) if "Mdl" not in kind.config else 1, int(rng.choice([1, 2, 4]))
        tiling |= {f"step{axis}": step, f"stepK{side}": step_k, f"depth{name}1": step * step_k * rng.integers(1, 3)}
    if tiling["stepKa"] % tiling["stepKb"] and tiling["stepKb"] % tiling["stepKa"]:
        return any_tiling(rng, kind, m, n, k)
    return tiling | {name: rng.integers(1, 3) for name in ("dbL0A", "dbL0B", "dbL0C")}


def laid_out(matrix, form, kind, transposes):
    matrix = matrix.T if transposes else matrix
    return stored(to_nz(matrix, kind.c0) if form == "NZ" else matrix, kind.dtype)


PLAIN = ["half", "half_mdl", "bfloat16_nz", "float", "float_mdl_aligned", "float_nz_split", "int8", "int8_nz_scaled"]


@pytest.mark.parametrize(
    "name", [*PLAIN, "half_to_int8", "int4", "resident", "to_l1", "int8_nz_out", "mixed", "from_tscm"]
)
def test_any_shape_transpose_and_tiling_gives_numpys_product(kernels, name, rng):
    kind = KINDS[name]
    form_a, form_b, form_c = kind.formats.split()
    for _ in range(30):
        m, n, k = (int(rng.choice([1, 16, 64, *rng.integers(1, 150, 5)])) for _ in range(3))
        n, k = (n + n % 2, k + k % 2) if name == "int4" else (n, k)
        n += -n % 32 if name == "int8_nz_out" else 0
        m += -m % 16 if form_c == "NZ" else 0
        a, b, bias = small(rng, m, k), small(rng, k, n), small(rng, n) if rng.integers(2) else None
        expected = a @ b + (0 if bias is None else bias)
        call = any_tiling(rng, kind, m, n, k) | {"way": rng.choice(["All", "Blocks"])}
        call |= {"transposesA": name != "int4" and rng.integers(2), "transposesB": rng.integers(2)}
        scales = None
        if kind.result == "int8_t" or (kind.dtype, kind.result) == ("int8_t", "half"):
            factors = rng.choice([1, 2, -1], n if rng.integers(2) else 1).astype(np.float32)
            scales = factors.view(np.uint32).astype(np.uint64) | np.uint64(SIGNED)
            call |= {"scales": 1 if factors.size == 1 else 2, "scale": factors.view(np.int32)[0]}
            expected = np.clip(expected * factors, -128, 127) if kind.result == "int8_t" else expected * factors
        if form_c == "NZ":
            expected = to_nz(expected, {"float_nz_split": 8, "int8_nz_out": 32}.get(name, 16))
        elif form_c == "ND_ALIGN":
            expected = padded(expected, 1, 16)
        c = blank(expected.size, kind.result)
        a, b = laid_out(a, form_a, kind, call["transposesA"]), laid_out(b, form_b, kind, call["transposesB"])
        multiply(kernels, name, a, b, c, [call], None if bias is None else stored(bias, kind.bias_dtype), scales)
        np.testing.assert_array_equal(c, stored(expected, kind.result), str(call))


@pytest.mark.parametrize(("name", "way"), [("half", "All"), ("mixed", "Blocks"), ("mixed", "AllLater")])
def test_cores_write_their_own_tails_and_nothing_else(kernels, rng, name, way):
    a, b, bias = small(rng, 70, 50), small(rng, 50, 90), small(rng, 90)
    tiling = tiling_of(70, 90, 50, singleCoreM=48, singleCoreN=64, way=way, pitchOfC=100)
    calls = [
        tiling | {"m": m, "n": n, "startOfA": i * 50, "startOfB": j, "startOfColumns": j, "startOfC": i * 100 + j}
        for (i, m), (j, n) in itertools.product([(0, 48), (48, 22)], [(0, 64), (64, 26)])
    ]
    c = blank(70 * 100)
    multiply(kernels, name, *halves(a, b), c, calls, stored(bias, "float"))
    np.testing.assert_array_equal(c.reshape(70, 100), padded(a @ b + bias, 1, 100, UNTOUCHED))


def test_k_is_summed_whole_by_cores_that_begin_at_different_panels(kernels, rng):
    a, b = small(rng, 16, 208), small(rng, 208, 64)
    tiling = tiling_of(16, 64, 208, (16, 16, 16), singleCoreN=16, stepKa=4, depthA1=8, stepKb=2, depthB1=4)
    calls = [tiling | {"startOfB": core * 208 * 16, "startOfC": core * 256} for core in range(4)]
    c = blank(16 * 64, "bfloat16_t")
    multiply(kernels, "bfloat16_nz", *(stored(to_nz(each, 16), "bfloat16_t") for each in (a, b)), c, calls)
    np.testing.assert_array_equal(c, stored(to_nz(a @ b, 16), "bfloat16_t"))


SEQUENCES = [("half", "All"), ("half", "Blocks"), ("mixed", "Blocks"), ("to_ub", "BlocksToUb"), ("to_ub", "Ahead")]
SEQUENCES += [("to_ub", "AheadInLoop"), ("to_ub", "AheadInWorkspace")]


@pytest.mark.parametrize(("name", "way"), SEQUENCES)
@pytest.mark.parametrize(("order", "step"), [(0, 1), (1, 1), (0, 2), (1, 2)])
def test_blocks_come_packed_in_the_tilings_order(kernels, rng, name, way, order, step):
    a, b = small(rng, 2, 70, 40), small(rng, 40, 83)
    tiling = tiling_of(70, 83, 40, iterateOrder=order, stepM=step, stepN=step, way=way, isSequential=1)
    c = blank(2 * 70 * 83)
    calls = [tiling | {"startOfA": core * 70 * 40, "startOfC": core * 70 * 83} for core in range(2)]
    multiply(kernels, name, *halves(a, b), c, calls)
    np.testing.assert_array_equal(c.reshape(2, -1), [blocks_in_order(each, tiling) for each in a @ b])


@pytest.mark.parametrize("way", ["AllToUb", "BlocksToUb", "BlocksToBoth"])
def test_a_whole_c_in_the_ub_has_the_cores_own_width(kernels, rng, way):
    a, b, c = small(rng, 40, 40), small(rng, 40, 70), blank(40 * 50)
    in_global = multiply(
        kernels,
        "to_ub",
        *halves(a, b),
        c,
        [tiling_of(40, 70, 40, n=50, way=way, pitchOfC=50 * (way == "BlocksToBoth"))],
    )
    np.testing.assert_array_equal(c.reshape(40, 50), a @ b[:, :50])
    assert way != "BlocksToBoth" or (in_global == c).all()


@pytest.mark.parametrize("name", ["from_ub", "from_tscm", "from_ub_through_tscm"])
def test_each_vector_core_has_its_own_local_operands(kernels, rng, name):
    kind = KINDS[name]
    a, b, bias = small(rng, 2, 48, 64), small(rng, 2, 64, 32), small(rng, 2, 32)
    starts = {"startOfA": 48 * 64, "startOfB": 64 * 32, "startOfC": 48 * 32, "startOfColumns": 32}
    tiling = tiling_of(48, 32, 64, bytesOfA=48 * 64 * 2, bytesOfB=64 * 32 * 2, way="Blocks")
    calls = [tiling | {field: core * step for field, step in starts.items()} for core in range(2)]
    inputs = (
        np.concatenate([laid_out(each, form, kind, False) for each in pair])
        for pair, form in zip((a, b), kind.formats.split(), strict=False)
    )
    c = blank(2 * 48 * 32)
    multiply(kernels, name, *inputs, c, calls, stored(bias, "float"))
    np.testing.assert_array_equal(c, (a @ b + bias[:, None]).ravel())


@pytest.mark.parametrize(("atomic", "combine"), [(1, np.add), (2, np.maximum), (3, np.minimum)])
def test_atomics_combine_the_cores_parts_of_k(kernels, rng, atomic, combine):
    a, b, before = small(rng, 40, 80), small(rng, 80, 40), small(rng, 40, 40)
    tiling = tiling_of(40, 40, 80, singleCoreK=40, atomic=atomic)
    c = stored(before, "float")
    multiply(kernels, "mixed", *halves(a, b), c, [tiling, tiling | {"startOfA": 40, "startOfB": 40 * 40}])
    np.testing.assert_array_equal(c, combine.reduce([before, a[:, :40] @ b[:40], a[:, 40:] @ b[40:]]).ravel())


@pytest.mark.parametrize("name", ["half", "half_mdl", "mixed"])
def test_partial_sums_add_up_in_the_l0c_with_one_bias(kernels, rng, name):
    kind = KINDS[name]
    a, b, bias = small(rng, 2, 20, 100), small(rng, 100, 30), small(rng, 30)
    tiling = tiling_of(20, 30, 100, way="Sums", rounds=48)
    c = blank(2 * 20 * 30, kind.result)
    calls = [tiling, tiling | {"startOfA": 2000, "startOfC": 600}]
    multiply(kernels, name, *halves(a, b), c, calls, stored(bias, kind.bias_dtype))
    np.testing.assert_array_equal(c, (a @ b + bias).ravel())


def test_partial_output_gives_each_block_of_k_apart(kernels, rng):
    a, b, c = small(rng, 40, 70), small(rng, 70, 32), blank(3 * 40 * 32)
    multiply(kernels, "partial", *halves(a, b), c, [tiling_of(40, 32, 70, way="Blocks", isSequential=1)])
    parts = [(a[i : i + 32, j : j + 32] @ b[j : j + 32]).ravel() for i in (0, 32) for j in (0, 32, 64)]
    np.testing.assert_array_equal(c, np.concatenate(parts))


@pytest.mark.parametrize(("name", "keep"), [("upper", np.less_equal), ("lower", np.greater_equal)])
@pytest.mark.parametrize("way", ["All", "Blocks"])
def test_a_triangular_policy_leaves_the_other_blocks_alone(kernels, rng, name, keep, way):
    a, b, c = small(rng, 90, 40), small(rng, 40, 60), blank(90 * 60)
    multiply(kernels, name, *halves(a, b), c, [tiling_of(90, 60, 40, (32, 16, 32), way=way)])
    rows, columns = np.indices((90, 60))
    np.testing.assert_array_equal(c.reshape(90, 60), np.where(keep(rows // 32, columns // 16), a @ b, UNTOUCHED))


SPECIAL = {
    "vector": ((1, 70, 300), {"stepKa": 2, "depthA1": 4, "baseK": 128}),
    "n_buffer": ((96, 100, 90), {"stepM": 3, "stepKa": 3, "stepKb": 3, "depthA1": 9, "depthB1": 6}),
    "outer": ((50, 150, 30), {"stepN": 2, "way": "Blocks"}),
    "basic": ((64, 64, 64), {}),
    "own_sums": ((32, 96, 70), {}),
    "shared_b": ((40, 50, 60), {}),
    "dual": ((40, 50, 60), {"way": "AllLater"}),
}


@pytest.mark.parametrize("name", SPECIAL)
def test_the_other_templates_and_policies_give_the_same_product(kernels, rng, name):
    (m, n, k), fields = SPECIAL[name]
    a, b, bias, c = small(rng, m, k), small(rng, k, n), small(rng, n), blank(m * n)
    multiply(kernels, name, *halves(a, b), c, [tiling_of(m, n, k, **fields)], stored(bias, "float"))
    np.testing.assert_array_equal(c.reshape(m, n), a @ b + bias)


WHOLE_K = {"stepKa": 4, "stepKb": 4, "depthA1": 4, "depthB1": 4}


@pytest.mark.parametrize(
    ("name", "fields", "cores", "copies", "passes"),
    [
        ("half", {"depthA1": 1, "depthB1": 1}, 1, (16, 16), (2, 2)),
        ("half", WHOLE_K, 1, (16, 8), (2, 1)),
        ("half", WHOLE_K | {"iterateOrder": 1}, 1, (8, 16), (1, 2)),
        ("half", {"depthB1": 3, "stepKb": 3}, 1, (16, 14), (2, 1.75)),
        ("half_mdl", WHOLE_K, 1, (4, 2), (2, 1)),
        ("half_mdl", WHOLE_K | {"stepM": 2, "depthA1": 8}, 1, (1, 2), (1, 1)),
        ("mixed", WHOLE_K | {"stepN": 2, "depthB1": 8}, 2, (16, 16), (2, 2)),
        ("shared_b", WHOLE_K | {"stepN": 2, "depthB1": 8}, 2, (16, 8), (2, 1)),
    ],
)
def test_the_template_and_the_tiling_decide_what_is_copied(kernels, name, fields, cores, copies, passes):
    a = np.ones(64 * 128, np.float16)
    calls = [tiling_of(64, 64, 128, startOfC=core * 4096, **fields) for core in range(cores)]
    with tracing(kernels.simulator.lib) as launches:
        multiply(kernels, name, a, a.copy(), blank(cores * 4096, KINDS[name].result), calls)
    inputs = launches[0].regions[:2]
    assert tuple(region.copies for region in inputs) == copies
    assert tuple(region.read / region.size for region in inputs) == passes


def test_a_scalar_stands_for_a_row_or_a_column(kernels, rng):
    matrix, c = small(rng, 70, 70), blank(70)
    multiply(kernels, "scalar_a", *halves(np.array([3]), matrix), c, [tiling_of(1, 70, 70)])
    np.testing.assert_array_equal(c, 3 * matrix.sum(0))
    multiply(kernels, "scalar_b", stored(matrix, "float"), np.float32([2]), c, [tiling_of(70, 1, 70)])
    np.testing.assert_array_equal(c, 2 * matrix.sum(1))


@pytest.mark.parametrize("name", ["shared_both", "dual_shared"])
def test_with_both_shared_one_product_serves_both_vector_cores(kernels, rng, name):
    a, b, c = small(rng, 40, 40), small(rng, 40, 40), np.zeros(40 * 40, np.float32)
    tiling = tiling_of(40, 40, 40, atomic=1)
    multiply(kernels, name, *halves(a, b), c, [tiling, tiling])
    np.testing.assert_array_equal(c, (a @ b).ravel())


def test_a_fake_message_computes_nothing(kernels, rng):
    a, b, c = small(rng, 32, 32), small(rng, 32, 32), blank(2 * 1024)
    tiling = tiling_of(32, 32, 32)
    multiply(kernels, "shared_b", *halves(a, b), c, [tiling, tiling | {"way": "Fake", "startOfC": 1024}])
    np.testing.assert_array_equal(c, [*(a @ b).ravel(), *blank(1024)])


def test_callbacks_move_the_blocks_on_the_cube_core(kernels, rng):
    a, b, c = small(rng, 50, 70), small(rng, 70, 40), blank(50 * 40)
    multiply(kernels, "mixed_callbacks", *halves(a, b), c, [tiling_of(50, 40, 70, stepKa=2, depthA1=4, callsBack=1)])
    expected = np.maximum(a @ b, 0)
    expected[32:, :32] = (a @ b)[32:, :32]  # the block that the callback knows by its place, and gives no ReLU
    np.testing.assert_array_equal(c.reshape(50, 40), expected)


def test_rows_too_far_apart_for_one_copy_come_one_by_one(kernels, rng):
    a, b, c = small(rng, 3, 66000), small(rng, 20, 20), blank(3 * 20)
    multiply(kernels, "float", stored(a, "float"), stored(b, "float"), c, [tiling_of(3, 20, 20, Ka=66000)])
    np.testing.assert_array_equal(c.reshape(3, 20), a[:, :20] @ b)


@pytest.mark.parametrize(("hf32", "expected"), [(0, 1 + 3 * 2**-12), (1, 1 + 2**-10), (2, 1 + 2**-11)])
def test_hf32_rounds_the_inputs_as_asked(kernels, hf32, expected):
    c = blank(1)
    multiply(kernels, "float", np.float32([1 + 3 * 2**-12]), np.float32([1]), c, [tiling_of(1, 1, 1, hf32=hf32)])
    assert c[0] == expected


@pytest.mark.parametrize(("m", "n", "k"), [(40, 70, 256), (17, 16, 200), (32, 40, 24)])
def test_a_sparse_b_multiplies_as_its_whole_matrix(kernels, rng, m, n, k):
    a, values, bias = small(rng, m, k), small(rng, n, k // 4, 2), small(rng, n)
    places = np.sort(rng.random((n, k // 4, 4)).argsort()[..., :2])
    whole = np.zeros((n, k // 4, 4), int)
    np.put_along_axis(whole, places, values, -1)
    index = ((places - [0, 1]).reshape(n, -1, 4) << [0, 2, 4, 6]).sum(-1)
    c = blank(m * n, "int32_t")
    call = tiling_of(m, n, k, (32, 32, 128), transposesB=1, scales=3)
    inputs = stored(a, "int8_t"), stored(values, "int8_t")
    multiply(kernels, "sparse", *inputs, c, [call], stored(bias, "int32_t"), to_nz(index, 8).astype(np.uint8).ravel())
    np.testing.assert_array_equal(c.reshape(m, n), a @ whole.reshape(n, k).T + bias)


@pytest.mark.parametrize(("batch_a", "batch_b"), [(3, 3), (1, 4), (4, 2)])
@pytest.mark.parametrize(
    ("name", "way"), [("batch", "Batch"), ("batch_to_ub", "BatchToUb"), ("batch_to_ub", "RoundsToUb")]
)
def test_normal_batches_broadcast(kernels, rng, name, way, batch_a, batch_b):
    rounds, count = 2 if way == "RoundsToUb" else 1, max(batch_a, batch_b)
    a, b = small(rng, rounds * batch_a, 20, 40), small(rng, rounds * batch_b, 40, 56)
    bias = small(rng, 1 if name == "batch" else rounds * count, 1, 56)
    expected = a.repeat(count // batch_a, 0) @ b.repeat(count // batch_b, 0) + bias
    c = blank(expected.size)
    call = tiling_of(20, 56, 40, way=way, batchA=batch_a, batchB=batch_b, rounds=rounds)
    multiply(kernels, name, *halves(a, b), c, [call], stored(bias, "float"))
    np.testing.assert_array_equal(c, expected.ravel())


@pytest.mark.parametrize("name", ["batch", "batch_float_aligned", "batch_int8", "batch_nz"])
def test_batches_of_any_shape_and_tiling_give_numpys_products(kernels, rng, name):
    kind = KINDS[name]
    form_a, form_b, form_c = kind.formats.split()
    for _ in range(20):
        m, n, k = (int(rng.choice([1, 16, *rng.integers(1, 80, 4)])) for _ in range(3))
        batch_a, batch_b = rng.permutation([4, rng.choice([1, 2, 4])])
        a, b = small(rng, batch_a, m, k), small(rng, batch_b, k, n)
        call = any_tiling(rng, kind, m, n, k) | {"way": "Batch", "batchA": batch_a, "batchB": batch_b}
        call |= {"transposesA": rng.integers(2), "transposesB": rng.integers(2)}
        products = a.repeat(4 // batch_a, 0) @ b.repeat(4 // batch_b, 0)
        expected = [
            to_nz(each, 16) if form_c == "NZ" else padded(each, 1, 1 if form_c == "ND" else 8) for each in products
        ]
        c = np.zeros(np.size(expected), DTYPES[kind.result])
        a = np.concatenate([laid_out(each, form_a, kind, call["transposesA"]) for each in a])
        b = np.concatenate([laid_out(each, form_b, kind, call["transposesB"]) for each in b])
        multiply(kernels, name, a, b, c, [call])
        np.testing.assert_array_equal(c, np.ravel(expected), str(call))


def test_one_copy_brings_all_matrices_of_a_batch(kernels):
    a = np.ones(6 * 64 * 64, np.float16)
    with tracing(kernels.simulator.lib) as launches:
        multiply(kernels, "batch", a, a.copy(), blank(a.size), [tiling_of(64, 64, 64, way="Batch", batchA=6, batchB=6)])
    assert [(region.copies, region.read) for region in launches[0].regions[:2]] == [(1, a.nbytes)] * 2


@pytest.mark.parametrize(("name", "inputs", "output"), [("bsngd", "bsngd", "bngst"), ("sbngd", "sbngd", "bsngt")])
@pytest.mark.parametrize(("groups_of_b", "groups_of_c"), [(2, 2), (1, 2), (2, 1)])
@pytest.mark.parametrize("way", ["Rounds", "Batch", "BatchLater"])
def test_attention_layouts_broadcast_and_sum_along_g(kernels, rng, name, inputs, output, groups_of_b, groups_of_c, way):
    outer = 2 if way == "Rounds" else 1
    sizes = {"b": outer, "s": 20, "n": 3, "g": 2, "d": 24}
    a = small(rng, *(sizes[axis] for axis in inputs))
    b = small(rng, *((sizes | {"s": 36, "g": groups_of_b})[axis] for axis in inputs))
    expected = np.einsum(f"{inputs},{inputs.replace('s', 't')}->{output}", a, b)
    expected = expected.sum(output.index("g")) if groups_of_c == 1 else expected
    axes = {"A": (outer, 20, 3, 2, 24), "B": (outer, 36, 3, groups_of_b, 24), "C": (outer, 20, 3, groups_of_c, 36)}
    call = tiling_of(20, 36, 24, way=way, transposesB=1, rounds=outer * 3, batchA=2, batchB=groups_of_b, BatchNum=6)
    for matrix, values in axes.items():
        names = ("B", "S1", "N", "G", "S2") if matrix == "C" else "BSNGD"
        call |= {f"{matrix}LayoutInfo{axis}": value for axis, value in zip(names, values, strict=True)}
    if way != "Rounds":
        call |= {"batchA": 6, "batchB": 3 * groups_of_b}
    c = np.zeros(expected.size, np.float32)
    multiply(kernels, name, *halves(a, b), c, [call])
    np.testing.assert_array_equal(c, expected.ravel())


def test_constants_take_the_place_of_the_tiling_that_is_passed(kernels, rng):
    a, b, c = small(rng, 40, 50), small(rng, 50, 60), blank(40 * 60)
    multiply(kernels, "constants", *halves(a, b), c, [tiling_of(40, 60, 50, isSequential=1, pitchOfC=60)])
    np.testing.assert_array_equal(c, blocks_in_order(a @ b, tiling_of(40, 60, 50, (16, 48, 32))))


CUBE_ONLY = """#define ASCENDC_CUBE_ONLY
#include "{folder}/matmul_calls.h"
extern "C" __global__ __mix__(1, 2) void twice(GM_ADDR a, GM_ADDR c, GM_ADDR reached)
{{
    TPipe pipe;
    Matmul<Plain, Plain, Plain, Plain, kConstants> first, second;
    REGIST_MATMUL_OBJ_STATIC(&pipe, GetSysWorkSpacePtr(), first, (TCubeTiling*)nullptr, second, nullptr);
    GlobalAt<int32_t>(reached).SetValue(g_coreType == AIC, 1);
    for (auto* mm : {{&first, &second}}) {{
        mm->SetOrgShape(64, 64, 64);
        mm->SetTensorA(GlobalAt<half>(mm == &first ? a : c));
        mm->SetTensorB(GlobalAt<half>(a));
        mm->IterateAll(GlobalAt<half>(c, mm == &first ? 0 : 64 * 64));
        mm->End();
        Pass<HardEvent::FIX_MTE2>();
    }}
}}"""


def test_with_cube_only_the_vector_cores_leave_at_the_registration(rng):
    a, c, reached = small(rng, 64, 64).clip(-1, 1), blank(2 * 64 * 64, "half"), np.zeros(2, np.int32)
    compile_kernels(CUBE_ONLY.format(folder=matmuls.FOLDER)).run("twice", *halves(a), c, reached)
    np.testing.assert_array_equal(c.reshape(2, 64, 64), [a @ a, a @ a @ a])
    assert reached.tolist() == [0, 1]
