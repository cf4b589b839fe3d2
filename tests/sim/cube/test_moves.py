"""The ways into the cube unit, byte for byte against NumPy.

The references move the numbers of the source's elements, so each also says where never-written data must end up.
"""

from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role
from support.twins import check_twins, read_cases

FRACTALS, FROM_GLOBAL, SQUARES, WINDOWS, FILL, BLOCKS, ND_TO_NZ = range(7)
BY_API, BY_INTRINSIC, BY_REGISTERS = range(3)
L1_BYTES, L0_ROWS = 32768, 768
# In place of an element's number.
KEPT, ARBITRARY, PADDING = -1, -2, -3
X = np.random.default_rng(0).integers(0, 256, L1_BYTES + 1, np.uint8)
TRIALS = 12


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("moves.cpp"))


@pytest.fixture(autouse=True)
def _going_on(monkeypatch, request):
    if "case" not in request.fixturenames:
        monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")


def call_of(form, way, bits, is_right, values):
    return np.array([form, way, bits, is_right, *values, *[0] * (24 - len(values))], np.int64).astype(np.int32)


def elements_of(data, bits):
    return np.stack([data & 15, data >> 4], -1).ravel() if bits == 4 else data.view(f"u{bits // 8}")


def into_l0(kernels, call, hole=(0, 0), view=(0, 0)):
    y = np.zeros(L0_ROWS * 32, np.int32)
    run = kernels.launch("into_l0", Tensor(X, Role.INPUT), np.eye(32, dtype=np.int8), y, call, *hole, *view)
    return run, (y.reshape(32, -1).T if call[3] else y).astype(np.uint8).ravel()


def into_l1(kernels, call, offset=0):
    y = np.zeros(L1_BYTES, np.uint8)
    return kernels.launch("into_l1", Tensor(X, Role.INPUT), y, call, offset), y


def check(result, numbers, bits, padding=0, source=X[:-1]):
    run, found = result
    numbers = numbers.ravel()
    expected = elements_of(np.full(found.size, 0x5A, np.uint8), bits)
    expected[numbers >= 0] = elements_of(source, bits)[numbers[numbers >= 0]]
    expected[numbers == PADDING] = padding % 2**bits
    known = numbers != ARBITRARY
    assert (run.report == "") == known.all(), run.report
    assert not {"parameter-out-of-range", "unsupported-move"} & set(run.rules), run.report
    np.testing.assert_array_equal(elements_of(found, bits)[known], expected[known])


def fractals(count, bits, fill=None):
    size = count * 4096 // bits
    return (np.arange(size) if fill is None else np.full(size, fill)).reshape(count, 16, -1)


def cut(matrix):
    """A matrix of whole fractals, as [row of fractals, column of fractals, 16, width]."""
    return lambda width: matrix.reshape(len(matrix) // 16, 16, -1, width).swapaxes(1, 2)


def draw_2d(rng, transposes=False, may_descend=True):
    repeats, stride, descends = rng.integers(0, 7), rng.integers(0, 3), may_descend and rng.integers(2)
    return [rng.integers(3) + descends * stride * repeats, repeats, stride, rng.integers(3), transposes, descends]


def loaded_2d(values, bits, size=L0_ROWS // 16):
    first, repeats, stride, gap, transposes, descends = values
    result, steps = fractals(size, bits, KEPT), np.arange(repeats)
    taken = fractals(64, bits)[first + steps * (-stride if descends else stride)]
    result[steps * (gap + 1)] = taken.swapaxes(1, 2) if transposes else taken
    return result


def draw_squares(rng):
    values = draw_2d(rng)
    return [*values[:3], rng.integers(5), rng.integers(5), values[5]]


def loaded_squares(values, bits):
    first, repeats, stride, gap, fractal_gap, descends = values
    count, result = {4: 4, 8: 2, 16: 1, 32: 2}[bits], fractals(L0_ROWS // 16, bits, KEPT)
    for repeat in range(repeats):
        parts = fractals(64, bits).reshape(-1, count, 16, 256 // bits)[
            first + repeat * (-stride if descends else stride)
        ]
        square = (np.hstack if bits == 32 else np.vstack)(parts).T
        for index, part in enumerate(cut(square)(256 // bits).reshape(count, 16, -1)):
            place = repeat * (gap + 1) + index * (fractal_gap + 1)
            result[place] = part if (result[place] == KEPT).all() else ARBITRARY
    return result


def columns_of_windows(values, bits):
    """The whole matrix, with a row for each place of the window."""
    stride_w, stride_h, window_w, window_h, dilation_w, dilation_h, channels, _, width, height = values[4:14]
    left, right, top, bottom = values[14:18]
    block, start, parts = 256 // bits, 0, []
    for depth in [block] * (channels // block) + [channels % block] * int(channels % block > 0):
        plane = np.arange(start, start := start + height * width * depth).reshape(height, width, depth)
        plane = plane % (values[22] * 8 // bits) if values[22] else plane
        padded = np.pad(plane, [(top, bottom), (left, right), (0, 0)], constant_values=PADDING)
        reach = ((window_h - 1) * dilation_h + 1, (window_w - 1) * dilation_w + 1)
        windows = np.lib.stride_tricks.sliding_window_view(padded, reach, (0, 1))
        windows = windows[::stride_h, ::stride_w, :, ::dilation_h, ::dilation_w]
        parts.append(np.moveaxis(windows, 2, -1).reshape(-1, window_h * window_w * depth))
    return np.hstack(parts)


def draw_windows(rng, bits, transposes):
    block, is_plain = 256 // bits, rng.integers(3) == 0
    rests = [0, 0, 0, *(rest for rest in (4, 8, 16, 32) if rest < block and rest * bits >= 32)]
    slide = [1] * 6 if is_plain else [*rng.integers(1, 3, 2), *rng.integers(1, 4, 2), *rng.integers(1, 3, 2)]
    channels = rng.integers(1, 4) * block + rng.choice(rests)
    values = (
        [0] * 4 + slide + [channels, transposes, *rng.integers(6, 14, 2), *rng.integers(0, 1 if is_plain else 3, 4)]
    )
    values += [rng.integers(1 << 30), 0, 1, 0, rng.choice([0, 0, 1024, 1600])]
    total_rows, total_columns = columns_of_windows(values, bits).shape
    values[2], values[3] = rng.integers(-(-total_columns // block)) * block, rng.integers(total_rows)
    room = [total_columns - values[2], total_rows - values[3]]
    values[:2] = min(rng.integers(1, 4) * block, room[0]), min(rng.integers(1, 4) * 16, room[1])
    along_k, stride = rng.integers(2), rng.integers(3)
    if values[1 - along_k] + 2 * stride * (block if along_k else 16) <= room[1 - along_k]:
        values[19:22] = stride, 3, along_k
    return values


def loaded_windows(values, bits, is_right):
    (columns, rows, first_column, first_row), (stride, repeats, along_k) = values[:4], values[19:22]
    block, matrix, parts = 256 // bits, columns_of_windows(values, bits), []
    for repeat in range(repeats):
        top, left = first_row + repeat * stride * 16 * (1 - along_k), first_column + repeat * stride * block * along_k
        width = -(-columns // block) * block
        part = matrix[top : top + rows, left : left + width]
        parts.append(np.pad(part, [(0, -rows % 16), (0, width - part.shape[1])], constant_values=ARBITRARY))
    taken = np.concatenate(parts, along_k)
    if is_right and bits == 32 and -rows % 16 >= 8:
        taken = taken[:-8]
    if is_right or values[11]:
        taken = np.pad(taken.T, [(0, -taken.shape[1] % 16), (0, 0)], constant_values=KEPT)
    laid = (cut(taken)(block).swapaxes(0, 1) if is_right else cut(taken)(block)).ravel()
    return np.pad(laid, (0, L0_ROWS * block - laid.size), constant_values=KEPT)


@pytest.mark.parametrize("is_right", [False, True])
@pytest.mark.parametrize(
    ("form", "bits", "transposes"),
    [*((FRACTALS, bits, False) for bits in (4, 8, 16, 32)), (FRACTALS, 16, True), (FROM_GLOBAL, 8, False)],
)
def test_the_2d_load_moves_fractals(kernels, form, bits, transposes, is_right):
    rng = np.random.default_rng([bits, is_right])
    for way in [BY_API, BY_INTRINSIC] * (TRIALS // 2):
        values = draw_2d(rng, transposes, way == BY_INTRINSIC)
        check(into_l0(kernels, call_of(form, way, bits, is_right, values)), loaded_2d(values, bits), bits)


@pytest.mark.parametrize(("bits", "is_right"), [(4, True), *((b, r) for b in (8, 16, 32) for r in (False, True))])
def test_the_transposing_load_turns_squares(kernels, bits, is_right):
    rng = np.random.default_rng([bits, is_right])
    for way in [BY_API, BY_INTRINSIC] * (TRIALS // 2):
        values = draw_squares(rng)
        check(into_l0(kernels, call_of(SQUARES, way, bits, is_right, values)), loaded_squares(values, bits), bits)


@pytest.mark.parametrize(
    ("bits", "transposes", "is_right"),
    [*((b, 0, 0) for b in (4, 8, 16, 32)), *((b, t, 1 - t) for b in (16, 32) for t in (0, 1)), (16, 1, 1)],
)
def test_the_3d_load_takes_part_of_the_matrix_of_windows(kernels, bits, transposes, is_right):
    rng = np.random.default_rng([bits, transposes, is_right])
    for way in [BY_API, BY_INTRINSIC, BY_REGISTERS] * TRIALS:
        values = draw_windows(rng, bits, transposes)
        result = into_l0(kernels, call_of(WINDOWS, way, bits, is_right, values))
        check(result, loaded_windows(values, bits, is_right), bits, values[18])


@pytest.mark.parametrize(
    ("form", "bits", "transposes"),
    [
        (FRACTALS, 16, 0),
        (FRACTALS, 16, 1),
        (SQUARES, 8, 1),
        (SQUARES, 32, 1),
        (WINDOWS, 8, 0),
        (WINDOWS, 16, 1),
        (WINDOWS, 32, 1),
    ],
)
def test_never_written_bytes_go_exactly_where_their_values_go(kernels, form, bits, transposes):
    rng, width = np.random.default_rng([form, bits, transposes]), bits // 8
    for _ in range(TRIALS):
        if form == WINDOWS:
            numbers = loaded_windows(values := draw_windows(rng, bits, transposes), bits, False)
        elif form == SQUARES:
            numbers = loaded_squares(values := draw_squares(rng), bits)
        else:
            numbers = loaded_2d(values := draw_2d(rng, transposes, False), bits)
        blocks = np.where(numbers < 0, numbers, numbers * width // 32).reshape(L0_ROWS, -1)
        first = int(rng.choice([0] if blocks.max() < 0 else blocks[blocks >= 0]))
        hole = (first, first + int(rng.integers(1, 20)))
        spoilt = np.repeat((blocks >= hole[0]) & (blocks < hole[1]) | (blocks == ARBITRARY), width, 1)
        edges = np.flatnonzero(spoilt.any(1))
        for row in {*edges[:1], *edges[-1:], *(edges[-1:] + 1), *rng.choice([0, *edges], 2)}:
            sound = int(np.argmax([*spoilt[row], True]))
            for count in {sound, sound + 1} & set(range(1, 33)):
                run, _ = into_l0(kernels, call_of(form, BY_API, bits, False, values), hole, (int(row), count))
                assert bool(run.findings) == (count > sound), (values, hole, row, count, run.report)


@pytest.mark.parametrize("way", [BY_API, BY_INTRINSIC])
@pytest.mark.parametrize("bits", [16, 32])
@pytest.mark.parametrize("memory", ["L1", "L0A", "L0B"])
def test_fill_counts_in_the_blocks_of_its_memory(kernels, memory, bits, way):
    call = call_of(FILL, way, bits, memory == "L0B", [3, 2, 4, 0x12345678])
    result = into_l1(kernels, call) if memory == "L1" else into_l0(kernels, call)
    numbers = np.full(result[1].size * 8 // bits, KEPT).reshape(-1, (256 if memory == "L1" else 4096) // bits)
    numbers[[0, 1, 6, 7, 12, 13]] = PADDING
    check(result, numbers, bits, 0x12345678)


@pytest.mark.parametrize("way", [BY_API, BY_INTRINSIC])
def test_blocks_and_fractals_come_from_any_byte_of_global_memory(kernels, way):
    numbers = np.full((L1_BYTES // 32, 32), KEPT)
    numbers[[0, 1, 5, 6]] = np.arange(5 * 32).reshape(5, 32)[[0, 1, 3, 4]]
    check(into_l1(kernels, call_of(BLOCKS, way, 32, False, [2, 2, 1, 3]), 1), numbers, 8, source=X[1:])
    values = [6, 4, 2, 2, False, True]
    check(into_l1(kernels, call_of(FROM_GLOBAL, way, 32, False, values), 1), loaded_2d(values, 8, 64), 8, source=X[1:])


@pytest.mark.parametrize("way", [BY_API, BY_INTRINSIC])
def test_blocks_leave_the_l1(kernels, way):
    y, expected = np.zeros((2, 7, 32), np.uint8)
    expected[[0, 1, 5, 6]] = X[:160].reshape(5, 32)[[0, 1, 3, 4]]
    kernels.run("out_of_l1", X, y, call_of(BLOCKS, way, 8, False, [2, 2, 1, 3]))
    np.testing.assert_array_equal(y, expected)


@pytest.mark.parametrize("bits", [4, 8, 16, 32])
def test_nd_to_nz_zeroes_the_rest_of_a_block_and_no_more(kernels, bits):
    rng, size = np.random.default_rng(bits), max(bits, 8)
    block = 256 // size
    for way in [BY_API, BY_INTRINSIC] * TRIALS:
        count, rows, columns, row_step = *rng.integers([0, 1, 1], [4, 20, 4 * block]), rng.integers(1, 3)
        matrix_pitch, pitch = rng.integers(300), rng.integers(1, 5 * block)
        strip_step, matrix_step = max(1, rows * row_step + rng.integers(-1, 8)), rng.integers(200)
        numbers = np.full((L1_BYTES // 32, block), KEPT)
        for matrix, row in np.ndindex(count, rows):
            line = np.arange(columns) + matrix * matrix_pitch + row * pitch
            for strip, part in enumerate(
                np.pad(line, (0, -columns % block), constant_values=PADDING).reshape(-1, block)
            ):
                place = matrix * matrix_step + row * row_step + strip * strip_step
                numbers[place] = part if numbers[place, 0] == KEPT else ARBITRARY
        values = [count, rows, columns, matrix_pitch, pitch, strip_step, row_step, matrix_step * block]
        check(into_l1(kernels, call_of(ND_TO_NZ, way, bits, False, values)), numbers, size)


@pytest.mark.parametrize("way", [BY_API, BY_INTRINSIC])
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_the_bias_table_counts_in_64_bytes_and_holds_floats(kernels, dtype, way):
    expected, source = np.full(256, -1, np.float32), np.arange(3072 // dtype().itemsize, dtype=dtype)
    x, y = np.concatenate([expected, source.view(np.float32)]), np.zeros(256, np.float32)
    length, gap = 128 // source.itemsize, 32 // source.itemsize
    expected[:length], expected[length + 48 :][:length] = source[:length], source[length + gap :][:length]
    kernels.run("into_bias_table", x, y, call_of(BLOCKS, way, source.itemsize * 8, False, [2, 2, 1, 3]))
    np.testing.assert_array_equal(y, expected)


@pytest.mark.parametrize("way", [BY_API, BY_INTRINSIC])
def test_the_fixpipe_buffer_counts_in_128_bytes(kernels, way):
    scales, y = np.arange(1, 513, dtype=np.float32), np.zeros(128, np.float16)
    expected = scales[:128].copy()
    expected[:32], expected[80:112] = scales[128:160], scales[164:196]
    x = scales.view(np.uint32).astype(np.uint64)
    kernels.run("into_fixpipe_buffer", x, y, call_of(BLOCKS, way, 64, False, [2, 2, 1, 3]))
    np.testing.assert_array_equal(y, expected)


def test_the_sparse_load_takes_only_its_start_and_its_repeats(kernels):
    rng = np.random.default_rng(0)
    a, b = rng.integers(-9, 9, (16, 64), np.int8), rng.integers(-9, 9, (48, 16, 2), np.int8)
    places = np.sort(rng.permuted(np.tile(np.arange(4), (48, 16, 1)), axis=2)[..., :2])
    dense, y = np.zeros((48, 16, 4), np.int32), np.zeros((16, 32), np.int32)
    np.put_along_axis(dense, places, b, 2)
    index = ((places - [0, 1]).reshape(-1, 4) @ [1, 4, 16, 64]).astype(np.uint8).view(np.int8)
    kernels.run("sparse", np.concatenate([cut(a)(32).ravel(), b.ravel(), index]), y)
    np.testing.assert_array_equal(y, a @ dense[16:].reshape(32, 64).T)


YUV420, XRGB, RGB, GREY = 0, 1, 4, 9
COLOURS = np.array([[298, 0, 409], [298, -100, -208], [298, 516, 0]])


def padded_image(image, axis, before, after, mode):
    if mode == 2:
        size = image.shape[axis]
        return image.take([*range(before), *range(size), *range(size - after, size)], axis)
    return np.pad(
        image, [(before, after) if each == axis else (0, 0) for each in range(3)], "edge" if mode < 2 else "symmetric"
    )


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("layout", [YUV420, XRGB, RGB, GREY])
def test_an_image_is_cropped_converted_and_padded(kernels, layout, bits):
    rng = np.random.default_rng([layout, bits])
    for mode in [0, 1, 2, 3] * 2:
        is_narrow, swaps_rb, swaps_uv, swaps_ax, converts, is_line = *rng.integers(2, size=5), rng.integers(4) == 0
        first = rng.integers(0, 256, (10, 12, {XRGB: 4, RGB: 3}.get(layout, 1)), np.uint8)
        second, pixels = rng.integers(0, 256, (5, 6, 2), np.uint8), first.astype(np.int32)
        if layout == YUV420:
            pixels = np.dstack([pixels, second.repeat(2, 0).repeat(2, 1)[..., :: -1 if swaps_uv else 1]])
        elif layout != GREY:
            pixels = pixels[..., swaps_ax * (layout == XRGB) :][..., :3][..., :: -1 if swaps_rb else 1]
        if converts := converts and layout != GREY:
            pixels = np.clip(((pixels - [16, 128, 128]) @ COLOURS.T >> 8) + [0, 1, 2], 0, 255)
        depth = pixels.shape[2]
        pixels = pixels[2 : 3 if is_line else 7, 4:11] - [100, 120, 140][:depth]
        pixels = pixels.clip(-128, 127) if bits == 8 else (pixels - [0.5, 1, -2][:depth]) * [0.25, 0.5, 2][:depth]
        top, bottom = (0, 0) if mode == 0 else (1, 1) if is_line else (2, 3)
        pixels = padded_image(padded_image(pixels, 0, top, bottom, mode), 1, 3, 2, mode)
        expected = np.pad(pixels, [(0, 0), (0, 0), (0, (4 if is_narrow else 256 // bits) - depth)], constant_values=9)
        if mode == 0:
            expected[:, [0, 1, 2, -2, -1], :4] = [1, 2, 3, 4]
        values = [
            7,
            5,
            4,
            2,
            12,
            top,
            bottom,
            3,
            2,
            layout,
            mode,
            is_narrow,
            swaps_rb,
            swaps_uv,
            swaps_ax,
            is_line,
            converts,
        ]
        y = np.zeros(L1_BYTES, np.uint8)
        assert kernels.launch("image", first, second, y, call_of(0, 0, bits, False, values)).report == ""
        expected = expected.astype(np.int8 if bits == 8 else np.float16).tobytes()
        assert y.tobytes() == expected.ljust(L1_BYTES, b"\x5a")


def windows_with(**changes):
    names = (
        "kExtension mExtension kStartPt mStartPt strideW strideH filterW filterH - - channelSize enTranspose l1W l1H"
    )
    values = [16, 16, 0, 0, 1, 1, 1, 1, 1, 1, 32, 0, 48, 1, 0, 0, 0, 0, 0, 0, 1, 0, changes.pop("boundary", 0)]
    for name, value in changes.items():
        values[names.split().index(name)] = value
    return values


@pytest.mark.parametrize(
    ("form", "bits", "is_right", "values", "said"),
    [
        (FRACTALS, 32, 0, [0, 1, 1, 0, 1, 0], "LoadData cannot transpose float from the L1 to the L0A"),
        (FRACTALS, 16, 0, [1, 2, 1, 0, 0, 1], "addrMode of LoadData is 1, but must be 0"),
        (FRACTALS, 16, 1, [0, 2, 1, 127, 0, 0], "LoadData writes dst up to 512 bytes past the end"),
        (FROM_GLOBAL, 16, 1, [0, 1, 1, 0, 1, 0], "LoadData cannot transpose half"),
        (FROM_GLOBAL, 4, 0, [0, 1, 1, 0, 0, 0], "LoadData cannot move int4b_t"),
        (SQUARES, 4, 0, [0, 1, 1, 0, 0, 0], "LoadDataWithTranspose cannot move int4b_t from the L1 to the L0A"),
        (SQUARES, 8, 0, [1, 3, 1, 1, 0, 1], "the index of the last repeat of LoadDataWithTranspose is -1"),
        (WINDOWS, 8, 1, windows_with(), "cannot transpose int8_t from the L1 to the L0B"),
        (WINDOWS, 8, 0, windows_with(enTranspose=1), "cannot transpose int8_t from the L1 to the L0A"),
        (WINDOWS, 16, 0, windows_with(channelSize=28), "channelSize of LoadData is 28"),
        (WINDOWS, 16, 0, windows_with(kExtension=8), "kExtension of LoadData is 8, but must be a multiple of 16"),
        (WINDOWS, 16, 0, windows_with(mExtension=24), "mExtension of LoadData is 24, but must be a multiple of 16"),
        (WINDOWS, 16, 0, windows_with(kStartPt=8), "kStartPt of LoadData is 8"),
        (WINDOWS, 16, 0, windows_with(strideW=0), "strideW of LoadData is 0"),
        (WINDOWS, 16, 0, windows_with(filterH=2), "within the padded l1H) of LoadData is 2, but must be 1"),
        (WINDOWS, 16, 0, windows_with(boundary=512), "the boundary of LoadData is 512"),
        (WINDOWS, 16, 0, windows_with(kExtension=65535, mExtension=65535), "LoadData writes dst up to"),
        (FILL, 16, 0, [32768, 1, 0, 0], "repeatTimes of Fill is 32768"),
        (ND_TO_NZ, 16, 0, [1, 16385, 1, 0, 1, 1, 1, 0], "nValue of DataCopy is 16385"),
        (ND_TO_NZ, 16, 0, [1, 1, 1, 0, 0, 1, 1, 0], "srcDValue of DataCopy is 0"),
        (ND_TO_NZ, 16, 0, [2, 1, 1, 0, 1, 1, 1, 8], "dstNzMatrixStride of DataCopy is 8, but must be a multiple of 16"),
        (ND_TO_NZ, 16, 0, [4095, 16384, 65535, 0, 1, 16384, 1, 0], "DataCopy writes dst up to"),
        (ND_TO_NZ, 64, 0, [1, 1, 1, 0, 1, 1, 1, 0], "DataCopy from ND to NZ cannot move int64_t"),
    ],
)
def test_what_the_chip_lacks_is_a_finding(kernels, form, bits, is_right, values, said):
    run, _ = (into_l1 if form == ND_TO_NZ else into_l0)(kernels, call_of(form, BY_API, bits, is_right, values))
    assert said in run.findings[0].what


@pytest.mark.parametrize("name", ["kExtension", "mExtension", "filterW", "filterH", "channelSize", "l1W", "l1H"])
def test_a_3d_load_of_nothing_does_nothing(kernels, name):
    result = into_l0(kernels, call_of(WINDOWS, BY_API, 16, False, windows_with(**{name: 0})))
    check(result, np.full(L0_ROWS * 16, KEPT), 16)


@pytest.mark.parametrize("case", read_cases(Path(__file__).with_name("move_faults.h")), ids=lambda case: case.name)
def test_a_faulty_move_is_found_and_its_twin_is_clean(kernels, case):
    check_twins(kernels, case)
