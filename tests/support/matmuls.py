"""Matmul objects of many types, the layouts of their matrices, and launches of tests/sim/cube/matmul's kernel."""

import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from ml_dtypes import bfloat16

from opsmath.base.paths import ROOT
from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

FOLDER = ROOT / "tests/sim/cube/matmul"
DTYPES = {"half": np.float16, "bfloat16_t": bfloat16, "float": np.float32, "int32_t": np.int32}
DTYPES |= {"int8_t": np.int8, "int4b_t": np.int8}
_HEADER = (FOLDER / "matmul_calls.h").read_text()
WAYS = re.findall(r"\w+", re.search(r"enum class Way : int32_t \{(.*?)\}", _HEADER, re.DOTALL)[1])
CALL_FIELDS = re.findall(r"(\w+)[,;]", re.search(r"TCubeTiling tiling;(.*?)\};", _HEADER, re.DOTALL)[1])
TILING_FIELDS = """usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM
    stepN isBias transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM
    singleBatchN stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C ALayoutInfoB ALayoutInfoS ALayoutInfoN
    ALayoutInfoG ALayoutInfoD BLayoutInfoB BLayoutInfoS BLayoutInfoN BLayoutInfoG BLayoutInfoD CLayoutInfoB
    CLayoutInfoS1 CLayoutInfoN CLayoutInfoG CLayoutInfoS2 BatchNum mxTypePara""".split()  # noqa: SIM905
UB_BYTES = 192 * 1024


@dataclass(frozen=True)
class Kind:
    """The template arguments of an object. Of three values, those of A, B and C."""

    dtype: str = "half"
    result: str = "float"
    config: str = "kNorm"
    formats: str = "ND ND ND"
    positions: str = "GM GM GM"
    layouts: str = "NONE NONE NONE"
    bias: str = ""
    bias_position: str = "GM"
    mixed: bool = False
    shared: str = ""
    sparse: bool = False
    through_ub: bool = False
    more: str = field(default="", repr=False)

    @property
    def bias_dtype(self):
        return self.bias or ("int32_t" if "int" in self.dtype else "float")

    @property
    def c0(self):
        return 64 if self.dtype == "int4b_t" else 32 // np.dtype(DTYPES[self.dtype]).itemsize

    def spelled(self):
        dtypes = self.dtype, self.dtype, self.result
        source = "VECOUT" if self.through_ub else "GM"
        types = [
            f"MatmulType<TPosition::{position}, CubeFormat::{form}, {dtype}, true, LayoutMode::{layout}, "
            f"{int(name in self.shared)}, TPosition::{source}>"
            for name, dtype, form, position, layout in zip(
                "ABC", dtypes, self.formats.split(), self.positions.split(), self.layouts.split(), strict=True
            )
        ]
        if self.sparse:
            types[1] = (
                f"SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::{self.formats.split()[1]}, int8_t, true>"
            )
        types += [f"MatmulType<TPosition::{self.bias_position}, CubeFormat::ND, {self.bias_dtype}>", self.config]
        return f"{'Mixed<Matmul' if self.mixed else 'OnCube<MatmulImpl'}<{', '.join(types)}{self.more}>>"


def _policy(name):
    return f", MatmulCallBackFunc<>, Impl::Detail::{name}MatmulPolicy"


_CALLBACKS = ", MatmulCallBackFunc<CopyC, CopyA, CopyB>"
KINDS = {
    "half": Kind(),
    "half_mdl": Kind(result="half", config="kMdl", bias="half"),
    "bfloat16_nz": Kind("bfloat16_t", "bfloat16_t", "kMdlReordered", "NZ NZ NZ"),
    "float": Kind("float", config="kNormByFlags"),
    "float_mdl_aligned": Kind("float", "half", "kMdl", "ND ND ND_ALIGN"),
    "float_nz_split": Kind("float", "float", "kSplit", "NZ ND NZ"),
    "int8": Kind("int8_t", "int32_t", "kMdl"),
    "int8_nz_scaled": Kind("int8_t", "half", "kNorm", "ND NZ ND"),
    "half_to_int8": Kind(result="int8_t", config="kSpecialMdl"),
    "int4": Kind("int4b_t", "int32_t", "kMdl"),
    "resident": Kind(formats="NZ NZ ND", positions="TSCM TSCM GM"),
    "to_l1": Kind(result="half", formats="ND ND NZ", positions="GM GM TSCM"),
    "int8_nz_out": Kind("int8_t", "int8_t", "kMdl", "NZ ND NZ"),
    "constants": Kind(config="kConstants"),
    "vector": Kind(formats="VECTOR ND ND", config="kMdl"),
    "scalar_a": Kind(formats="SCALAR ND ND"),
    "scalar_b": Kind("float", formats="ND SCALAR ND"),
    "sparse": Kind("int8_t", "int32_t", "kMdl", sparse=True),
    "upper": Kind(more=_policy("TrianUpper")),
    "lower": Kind(config="kMdl", more=_policy("TrianLower")),
    "n_buffer": Kind(config="kMdl", more=_policy("NBuffer33")),
    "outer": Kind(config="kOuter"),
    "basic": Kind(config="kBasic"),
    "partial": Kind(config="kPartial"),
    "own_sums": Kind(config="kNormByFlags", formats="ND ND NZ", positions="GM GM CO1"),
    "batch_float_aligned": Kind("float", formats="ND ND ND_ALIGN", layouts="NORMAL NORMAL NORMAL"),
    "batch_int8": Kind("int8_t", "int32_t", layouts="NORMAL NORMAL NORMAL"),
    "batch_nz": Kind(formats="NZ NZ NZ", layouts="NORMAL NORMAL NORMAL"),
    "batch": Kind(layouts="NORMAL NORMAL NORMAL", config="kOneBias"),
    "mixed": Kind(mixed=True),
    "mixed_callbacks": Kind(mixed=True, config="kMdl", more=_CALLBACKS),
    "to_ub": Kind(mixed=True, positions="GM GM VECIN"),
    "from_ub": Kind(mixed=True, config="kMdl", positions="VECOUT VECOUT GM", bias_position="VECOUT"),
    "from_tscm": Kind(mixed=True, formats="NZ ND ND", positions="TSCM GM GM"),
    "from_ub_through_tscm": Kind(mixed=True, formats="NZ NZ ND", positions="TSCM TSCM GM", through_ub=True),
    "shared_b": Kind(mixed=True, config="kShare", shared="B"),
    "shared_both": Kind(mixed=True, shared="AB"),
    "dual_shared": Kind(mixed=True, config="kDual", shared="AB"),
    "dual": Kind(mixed=True, config="kDual"),
    "batch_to_ub": Kind(mixed=True, config="kRounds", positions="GM GM VECIN", layouts="NORMAL NORMAL NORMAL"),
    "bsngd": Kind(mixed=True, config="kRounds", layouts="BSNGD BSNGD BNGS1S2"),
    "sbngd": Kind(mixed=True, config="kRounds", layouts="SBNGD SBNGD BSNGD"),
}
_ENTRY = """#include "{folder}/matmul_chains.h"
extern "C" __global__ __mix__(1, 2) void multiply(uint64_t kind, GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR extra,
    GM_ADDR c, GM_ADDR workspace, GM_ADDR calls, GM_ADDR system)
{{
    SetSysWorkspaceForce(system);
    switch (kind) {{
{cases}
    }}
}}
"""


@cache
def compiled():
    """One source for all tests, since its two sides take most of their time."""
    call = "({a, b, bias, extra, c, workspace, calls});"
    cases = (f"case {number}: return {kind.spelled()}{call}" for number, kind in enumerate(KINDS.values()))
    return compile_kernels(_ENTRY.format(folder=FOLDER, cases="\n".join(cases)))


def padded(matrix, rows, columns, value=0):
    return np.pad(matrix, [(0, -matrix.shape[0] % rows), (0, -matrix.shape[1] % columns)], constant_values=value)


def to_nz(matrix, c0, rows=16):
    matrix = padded(matrix, rows, c0)
    return matrix.reshape(matrix.shape[0], -1, c0).transpose(1, 0, 2)


def stored(matrix, dtype):
    flat = np.ascontiguousarray(matrix).astype(DTYPES[dtype]).ravel()
    return (flat[::2] & 15 | flat[1::2] << 4) if dtype == "int4b_t" else flat


def tiling_of(m, n, k, base=(32, 32, 32), /, **others):
    fields = {"M": m, "N": n, "Ka": k, "Kb": k, "singleCoreM": m, "singleCoreN": n, "singleCoreK": k}
    fields |= dict(zip(("baseM", "baseN", "baseK"), base, strict=True))
    fields |= dict.fromkeys(("stepM", "stepN", "stepKa", "stepKb", "dbL0C"), 1)
    return fields | dict.fromkeys(("depthA1", "depthB1", "dbL0A", "dbL0B"), 2) | others


def multiply(kernels, name, a, b, c, calls, bias=None, extra=None, kernel_type=None):
    """Each of `calls` has the fields of one core's tiling and Call. Returns the workspace, which is like `c`."""
    kind = KINDS[name]
    table = []
    for call in calls:
        own = {"m": call["singleCoreM"], "n": call["singleCoreN"], "k": call["singleCoreK"], "isBias": bias is not None}
        own |= {"bytesOfA": a.nbytes, "bytesOfB": b.nbytes, "sizeOfC": c.size // len(calls)} | call
        own["way"] = WAYS.index(call.get("way", "All"))
        table.append([own.pop(field, 0) for field in (*TILING_FIELDS, *CALL_FIELDS)])
        assert not own
    kernel_type = kernel_type or ("AIC_ONLY" if not kind.mixed else f"MIX_AIC_1_{2 - len(calls) % 2}")
    workspace = np.zeros_like(c)
    run = kernels.launch(
        "multiply",
        list(KINDS).index(name),
        *(None if each is None else Tensor(each, Role.INPUT) for each in (a, b, bias, extra)),
        Tensor(c, Role.OUTPUT, "c"),
        Tensor(workspace, Role.WORKSPACE, "workspace"),
        Tensor(np.array(table, np.int32), Role.PARAMETERS, "calls"),
        Tensor(np.empty(2 * len(calls) * UB_BYTES, np.uint8), Role.WORKSPACE, "system") if kind.mixed else None,
        blocks=len(calls) // (2 if kernel_type == "MIX_AIC_1_2" else 1),
        kernel_type=kernel_type,
    )
    # Every type has ISTRANS, so that one object serves both ways round.
    rules = {each.rule for each in run.findings if not each.what.startswith("ISTRANS is true")}
    assert rules <= {"matmul-tiling-irregular"}, run.report
    return workspace
