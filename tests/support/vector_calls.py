"""Runs single Ascend C statements on tensors that lie in the UB.

A statement sees `dst`, `x` and `y`, the bytes `tmp`, the count `n`, the integers `p[]`, and `s`, which is y's first
element. The statements of one `Calls` are compiled together when the first is run.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from ml_dtypes import bfloat16

from opsmath.direct import compile_kernels

SLOT_BYTES = 32768
DTYPES = {
    "half": np.float16,
    "bfloat16_t": bfloat16,
    "float": np.float32,
    "int4b_t": np.uint8,
    **{f"{kind}{bits}_t": f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
}

PRELUDE = f"""
#include "kernel_operator.h"
using namespace AscendC;
constexpr uint32_t kSlot = {SLOT_BYTES};

// p[-1] says which of the three tensors are loaded; dst is stored at the end.
struct Stage {{
    Stage(GM_ADDR memory, const int64_t* p)
    {{
        global.SetGlobalBuffer(memory);
        for (int i = 0; i < 4; ++i) {{
            pipe.InitBuffer(buffers[i], kSlot);
            if (p[-1] >> i & 1) {{
                DataCopy(buffers[i].Get<uint8_t>(), global[i * kSlot], kSlot);
            }}
        }}
        PipeBarrier<PIPE_ALL>();
    }}
    ~Stage()
    {{
        PipeBarrier<PIPE_ALL>();
        DataCopy(global, buffers[0].Get<uint8_t>(), kSlot);
    }}
    TPipe pipe;
    TBuf<> buffers[4];
    GlobalTensor<uint8_t> global;
}};
"""

KERNEL = """
extern "C" __global__ __aicore__ void call{index}(GM_ADDR memory, GM_ADDR integers)
{{
    int64_t* p = reinterpret_cast<int64_t*>(integers) + 3;
    Stage stage(memory, p);
    auto dst = stage.buffers[0].Get<{dst}>();
    auto x = stage.buffers[1].Get<{src}>(), y = stage.buffers[2].Get<{src}>();
    auto tmp = stage.buffers[3].Get<uint8_t>();
    const int n = p[-2];
    const auto s = *reinterpret_cast<{src}*>(memory + 2 * kSlot);
    {statement};
}}
"""


class Calls:
    def __init__(self):
        self.sources = [PRELUDE]

    def add(self, statement, src="float", dst=None):
        index = len(self.sources)
        self.sources.append(KERNEL.format(index=index, statement=statement, src=src, dst=dst or src))
        return Call(self, f"call{index}", np.dtype(DTYPES[src]), np.dtype(DTYPES[dst or src]))

    def add_table(self, statements, src="float", dst=None, around="{}"):
        """A call for each key of `statements`. They share a kernel, which compiles faster, and `around` holds them."""
        cases = "".join(f"case {case}: {{ {text}; }} break;\n" for case, text in enumerate(statements.values()))
        call = self.add(around.replace("{}", f"switch (p[-3]) {{\n{cases}}}"), src, dst)
        return {key: replace(call, case=case) for case, key in enumerate(statements)}

    @cached_property
    def kernels(self):
        return compile_kernels("".join(self.sources))


@dataclass
class Call:
    calls: Calls
    name: str
    src: np.dtype
    dst: np.dtype
    case: int = 0

    def launch(self, x=(), y=(), dst=(), n=None, p=(), loaded="dst x y", **settings):
        """The run, and the whole of dst, which is 0 beyond what is given."""
        memory = np.zeros((3, SLOT_BYTES), np.uint8)
        for slot, values, dtype in zip(memory, (dst, x, y), (self.dst, self.src, self.src), strict=True):
            slot.view(dtype)[: len(values)] = values
        loads = sum(1 << slot for slot, name in enumerate(("dst", "x", "y")) if name in loaded.split())
        words = self.case, len(x) if n is None else n, loads, *p
        integers = np.array([value % 2**64 for value in words], np.uint64)
        return self.calls.kernels.launch(self.name, memory, integers, **settings), memory[0].view(self.dst)

    def whole(self, *arguments, **options):
        run, dst = self.launch(*arguments, **options)
        assert not run.findings, run.report
        return dst

    def __call__(self, x, y=(), dst=(), p=(), lanes=4000):
        """One result for each element of x, of which there may be more than a tensor holds."""
        pieces = [slice(start, start + lanes) for start in range(0, len(x), lanes)]
        return np.concatenate(
            [self.whole(x[at], y[at] if len(y) > 1 else y, dst[at], p=p)[: len(x[at])] for at in pieces]
        )

    def finding(self, *arguments, **options):
        run, _ = self.launch(*arguments, **options)
        assert run.findings
        return run.findings[0]


def every(dtype):
    """All values of an 8-bit or 16-bit type."""
    dtype = np.dtype(dtype)
    return np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}").view(dtype)


def samples(dtype, count=3000, seed=0):
    """Every pair of edge values (as the two rows), then random bits and ordinary numbers."""
    dtype = np.dtype(dtype)
    random = np.random.default_rng(seed)
    if dtype.kind in "iu":
        edges = [np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1]
        ordinary = random.integers(0, 100, (2, count))
    else:
        info = np.finfo(dtype)
        edges = [info.min, info.max, 0.0, -0.0, np.nan, np.inf, -np.inf, info.smallest_subnormal, 1, -1]
        ordinary = random.normal(0, 4, (2, count))
    pairs = np.array(np.meshgrid(edges, edges), dtype).reshape(2, -1)
    bits = np.frombuffer(random.bytes(2 * count * dtype.itemsize), dtype).reshape(2, -1)
    return np.hstack([pairs, bits, ordinary.astype(dtype)])


def assert_same(actual, expected):
    """Bit for bit, except that one NaN is as good as another."""
    assert actual.dtype == expected.dtype
    bits = f"u{actual.dtype.itemsize}"
    wrong = np.flatnonzero((actual.view(bits) != expected.view(bits)) & ((actual == actual) | (expected == expected)))
    assert wrong.size == 0, f"{wrong.size} differ; at {wrong[:5]}: {actual[wrong[:5]]} for {expected[wrong[:5]]}"
