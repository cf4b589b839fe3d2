// The built-in operators that accumulate or order the elements of each lane.
#include <numeric>

#include "builtins/lanes.h"

namespace opsim::builtins {
namespace {

Job Accumulating(const View& x, int64_t axis, bool exclusive, bool reverse, Value start,
                 Value (*combine)(Value, Value, bool))
{
    const auto scan = [=, integers = IsInteger(x.dtype)](std::vector<Values>& lanes) {
        Values& lane = lanes[0];
        Value total = start;
        for (size_t step = 0; step < lane.size(); ++step) {
            Value& value = lane[reverse ? lane.size() - 1 - step : step];
            const Value before = total;
            total = combine(total, value, integers);
            value = exclusive ? before : total;
        }
    };
    return Scanning(x, axis, LengthAlong(x, axis), {x.dtype}, scan);
}

OPSIM_BUILT_IN(Cumsum) { return Accumulating(call.Input(0), call.Index(1), call.Int(0), call.Int(1), 0, Plus); }
OPSIM_BUILT_IN(CumsumCube) { return Accumulating(call.Input(0), call.Int(0), false, false, 0, Plus); }
OPSIM_BUILT_IN(Cumprod) { return Accumulating(call.Input(0), call.Index(1), call.Int(0), call.Int(1), 1, Times); }

// Gives the values and their places. Of equal ones the first comes first.
Job Ordering(const View& x, int64_t axis, bool descending, int64_t skipped, int64_t count)
{
    OPSIM_EXPECT(skipped >= 0 && count >= 0 && skipped <= LengthAlong(x, axis) - count,
                 "has no element %ld along axis %ld of %s", skipped + count, axis, OPSIM_TEXT(x.shape));
    return Scanning(x, axis, count, {x.dtype, ge::DT_INT32}, [=](std::vector<Values>& lanes) {
        const Values lane = lanes[0];
        Dims places(lane.size());
        std::iota(places.begin(), places.end(), 0);
        std::stable_sort(places.begin(), places.end(), [&](int64_t first, int64_t second) {
            return descending ? Exceeds(lane[first], lane[second]) : Exceeds(lane[second], lane[first]);
        });
        lanes = {{}, {}};
        for (int64_t rank = skipped; rank < skipped + count; ++rank) {
            lanes[0].push_back(lane[places[rank]]);
            lanes[1].push_back(places[rank]);
        }
    });
}

OPSIM_BUILT_IN(Sort)
{
    return Ordering(call.Input(0), call.Int(0, -1), call.Int(1), 0, LengthAlong(call.Input(0), call.Int(0, -1)));
}
OPSIM_BUILT_IN(TopKV2, TopKV3, RadixTopK)
{
    return Ordering(call.Input(0), call.Int(1, -1), call.Int(2, 1), 0, call.Index(1));
}
OPSIM_BUILT_IN(TopK) { return Ordering(call.Input(0), call.Int(2, -1), call.Int(1, 1), 0, call.Index(1)); }
OPSIM_BUILT_IN(KthValue) { return Ordering(call.Input(0), call.Int(1, -1), false, call.Int(0) - 1, 1); }

}  // namespace
}  // namespace opsim::builtins

namespace l0op {

Tensor Cumsum(Tensor x, Tensor axis, bool exclusive, bool reverse, Executor executor)
{
    return Apply("Cumsum", executor, OP_INPUT(x, axis), OP_ATTR(exclusive, reverse));
}
Tensor Cumsum(Tensor x, Tensor axis, Executor executor) { return Cumsum(x, axis, false, false, executor); }
Tensor Cumprod(Tensor x, const aclScalar* axis, bool exclusive, bool reverse, Executor executor)
{
    return Apply("Cumprod", executor, OP_INPUT(x, executor->ConvertToTensor(axis, ge::DT_INT32)),
                 OP_ATTR(exclusive, reverse));
}
TwoTensors Sort(Tensor x, int64_t axis, bool descending, bool stable, op::DataType indexType, Executor executor)
{
    return ApplyForTwo("Sort", executor, OP_INPUT(x), OP_ATTR(axis, descending, stable), {}, indexType);
}
TwoTensors Topk(Tensor x, int64_t k, int64_t axis, bool largest, bool sorted, op::DataType indexType, Executor executor)
{
    return ApplyForTwo("TopKV2", executor, OP_INPUT(x, executor->ConvertToTensor(&k, 1, ge::DT_INT32)),
                       OP_ATTR(sorted, axis, largest), {}, indexType);
}

}  // namespace l0op
