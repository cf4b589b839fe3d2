#include "builtins/lanes.h"

namespace opsim::builtins {
namespace {

// The other axes, then the marked ones.
Dims MarkedLast(uint64_t marks, int64_t rank)
{
    Dims order;
    for (const uint64_t marked : {0, 1}) {
        for (int64_t axis = 0; axis < rank; ++axis) {
            order.insert(order.end(), (marks >> axis & 1) == marked, axis);
        }
    }
    return order;
}

Job AlongLanes(Views sources, uint64_t marks, const Dims& dims, const std::vector<op::DataType>& dtypes, bool reduces,
               const Compute& compute)
{
    const Dims order = MarkedLast(marks, RankOf(sources[0]));
    int64_t count = 1;
    for (const int64_t axis : order) {
        count *= marks >> axis & 1 ? 1 : sources[0].shape[axis];
    }
    for (View& source : sources) {
        source = Permuted(source, order);
    }
    const auto eachLane = [count, compute, results = dtypes.size()](std::vector<Values>& arrays) {
        const int64_t length = arrays[0].size() / count;
        std::vector<Values> joined(results);
        std::vector<Values> lanes(std::max(arrays.size(), results));
        for (int64_t lane = 0; lane < count; ++lane) {
            for (size_t index = 0; index < arrays.size(); ++index) {
                lanes[index].assign(arrays[index].begin() + lane * length, arrays[index].begin() + (lane + 1) * length);
            }
            compute(lanes);
            for (size_t index = 0; index < results; ++index) {
                joined[index].insert(joined[index].end(), lanes[index].begin(), lanes[index].end());
            }
        }
        arrays = std::move(joined);
    };
    Job job;
    for (const op::DataType dtype : dtypes) {
        job.results.push_back({dtype, dims});
    }
    job.add = [=](const Steps& steps, Views outputs) {
        for (View& output : outputs) {
            output = reduces ? output : Permuted(output, order);
        }
        steps.Calculate(sources, outputs, eachLane);
    };
    return job;
}

unsigned __int128 BitsOf(Value integer) { return static_cast<__int128>(integer); }

}  // namespace

Job Reducing(const Views& sources, const Dims& axes, bool keepAxes, std::vector<op::DataType> dtypes, Compute compute)
{
    const uint64_t marks = MarkAxes(axes, RankOf(sources[0]));
    Dims dims;
    for (int64_t axis = 0; axis < RankOf(sources[0]); ++axis) {
        if (const bool reduced = marks >> axis & 1; !reduced || keepAxes) {
            dims.push_back(reduced ? 1 : sources[0].shape[axis]);
        }
    }
    return AlongLanes(sources, marks, dims, dtypes, true, compute);
}

Job Scanning(const View& source, int64_t axis, int64_t length, std::vector<op::DataType> dtypes, Compute compute)
{
    axis = AxisAmong(axis, RankOf(source));
    Dims dims = DimsOf(source);
    if (!dims.empty()) {
        dims[axis] = length;
    }
    return AlongLanes({source}, uint64_t{1} << axis, dims, dtypes, false, compute);
}

int64_t LengthAlong(const View& view, int64_t axis)
{
    axis = AxisAmong(axis, RankOf(view));
    return RankOf(view) == 0 ? 1 : view.shape[axis];
}

Dims AxesOrAll(Dims axes, const View& view) { return axes.empty() ? MarkedLast(0, RankOf(view)) : axes; }

Value Plus(Value x, Value y, bool integers) { return integers ? Wrapped(BitsOf(x) + BitsOf(y)) : x + y; }
Value Times(Value x, Value y, bool integers) { return integers ? Wrapped(BitsOf(x) * BitsOf(y)) : x * y; }

}  // namespace opsim::builtins
