"""What the first run of one example costs for an operator with 200 dtype rows or keys, over one with 3."""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parent.parent
FEW, MANY, LIMIT, REPEATS = 3, 200, 2, 3
DTYPES = ("FLOAT", "INT32", "INT16", "INT8", "UINT8", "INT64")

HOST = Template("""
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
namespace ops {
struct Many : OpDef {
    explicit Many(const char* name) : OpDef(name)
    {
        Input("a").DataType({$a}).FormatList({ge::FORMAT_ND});
        Input("b").DataType({$b}).FormatList({ge::FORMAT_ND});
        Output("sum").DataType({$sum}).FormatList({ge::FORMAT_ND});
        AICore().SetTiling([](gert::TilingContext* context) {
            context->SetTilingKey($key);
            return context->SetBlockDim(1);
        }).AddConfig("ascend910b");
    }
};
OP_ADD(Many);
}
""")
KERNEL = Template("""
#include "ascendc/host_api/tiling/template_argument.h"
#include "kernel_operator.h"
ASCENDC_TPL_ARGS_DECL(Many, ASCENDC_TPL_UINT_DECL(kKey, 8, ASCENDC_TPL_UI_RANGE, 1, 0, $key));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(kKey, ASCENDC_TPL_UI_RANGE, 1, 0, $key)));

template <typename T>
__aicore__ AscendC::GlobalTensor<T> At(GM_ADDR address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

template <uint32_t kKey>
__global__ __aicore__ void many(GM_ADDR a, GM_ADDR b, GM_ADDR sum, GM_ADDR, GM_ADDR)
{
    At<DTYPE_SUM>(sum).SetValue(0, At<DTYPE_A>(a).GetValue(0) + At<DTYPE_B>(b).GetValue(0) + kKey);
}
""")
EXAMPLE = Template("""
#include "acl/acl.h"
#include "aclnn_many.h"
int main()
{
    aclrtStream stream;
    aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream);
    float values[] = {2, 3, 0};
    const int64_t one = 1;
    void* data[3];
    aclTensor* tensors[3];
    for (int at = 0; at < 3; ++at) {
        aclrtMalloc(&data[at], 4, ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(data[at], 4, &values[at], 4, ACL_MEMCPY_HOST_TO_DEVICE);
        tensors[at] = aclCreateTensor(&one, 1, ACL_FLOAT, &one, 0, ACL_FORMAT_ND, &one, 1, data[at]);
    }
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    void* workspace = nullptr;
    aclnnManyGetWorkspaceSize(tensors[0], tensors[1], tensors[2], &size, &executor);
    if (size > 0) {
        aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    aclnnMany(workspace, size, executor, stream);
    aclrtSynchronizeStream(stream);
    aclrtMemcpy(&values[2], 4, data[2], 4, ACL_MEMCPY_DEVICE_TO_HOST);
    return values[2] != 5 + $key;
}
""")


def write_operator(folder: Path, rows: int, keys: int) -> None:
    columns = zip(*itertools.islice(itertools.product(DTYPES, repeat=3), rows), strict=True)
    lists = [", ".join(f"ge::DT_{dtype}" for dtype in column) for column in columns]
    values = dict(zip(("a", "b", "sum"), lists, strict=True), key=str(keys - 1))
    files = {"op_host/many_def.cpp": HOST, "op_kernel/many.cpp": KERNEL, "examples/test_aclnn_many.cpp": EXAMPLE}
    for name, template in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(template.substitute(values))


def first_run(rows: int, keys: int) -> float:
    """In an empty workspace. The example checks its result."""
    command = [sys.executable, "-m", "opsmath", "--backend=sim", "--run_example", "many", "eager"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts"), "PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryDirectory() as workspace:
        write_operator(Path(workspace, "math", "many"), rows, keys)
        start = time.perf_counter()
        result = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    return seconds


def main() -> int:
    first_run(FEW, FEW)  # brings the simulator up to date
    sizes = [(FEW, FEW), (MANY, FEW), (FEW, MANY), (MANY, MANY)]
    rounds = [[first_run(*size) for size in sizes] for _ in range(REPEATS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print("| Dtype rows | Keys | Seconds | Ratio | Limit |\n|---|---|---|---|---|")
    for (rows, keys), seconds in zip(sizes, medians, strict=True):
        print(f"| {rows} | {keys} | {seconds:.2f} | {seconds / medians[0]:.2f} | {LIMIT} |")
    return 0 if max(medians) < LIMIT * medians[0] else 1


if __name__ == "__main__":
    sys.exit(main())
