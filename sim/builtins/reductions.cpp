// The built-in operators that leave one value for each lane.
#include "builtins/lanes.h"

namespace opsim::builtins {
namespace {

Value Sum(const Values& lane, bool integers = false)
{
    Value sum = 0;
    for (const Value value : lane) {
        sum = Plus(sum, value, integers);
    }
    return sum;
}

Value Mean(const Values& lane, bool = false) { return Sum(lane) / lane.size(); }

Value ProductOf(const Values& lane, bool integers)
{
    Value product = 1;
    for (const Value value : lane) {
        product = Times(product, value, integers);
    }
    return product;
}

Value SumOfNumbers(const Values& lane, bool integers)
{
    Values numbers;
    std::copy_if(lane.begin(), lane.end(), std::back_inserter(numbers), [](Value value) { return value == value; });
    return Sum(numbers, integers);
}

size_t PlaceOfBest(const Values& lane, bool maximum)
{
    size_t best = 0;
    for (size_t place = 1; place < lane.size(); ++place) {
        best = Beats(lane[place], lane[best], maximum) ? place : best;
    }
    return best;
}

Value LogOfSumOfExps(const Values& lane, bool)
{
    const Value most = lane.empty() ? -HUGE_VAL : lane[PlaceOfBest(lane, true)];
    Value sum = 0;
    for (const Value value : lane) {
        sum += std::exp(value - most);
    }
    return std::isfinite(most) ? most + std::log(sum) : most;
}

Value CountOfZeros(const Values& lane) { return std::count(lane.begin(), lane.end(), 0); }

void ExpectValues(const View& x, const Job& job)
{
    OPSIM_EXPECT(!x.IsEmpty() || Product(job.results[0].dims) == 0, "has no value along an empty axis of %s",
                 OPSIM_TEXT(x.shape));
}

enum Trait { kNoAxesMeanNone = 1, kNeedsValues = 2, kGivesBool = 4, kCountsBools = 8 };

// Inputs: x, axes. Attributes: keep_dims, noop_with_empty_axes.
Rule Reduction(int traits, Value (*fold)(const Values& lane, bool integers))
{
    return [=](const Call& call) {
        const View& x = call.Input(0);
        const Dims axes = call.Int(1, traits & kNoAxesMeanNone) ? call.Indices(1) : AxesOrAll(call.Indices(1), x);
        const bool counts = (traits & kCountsBools) && x.dtype == ge::DT_BOOL;
        const op::DataType dtype = traits & kGivesBool ? ge::DT_BOOL : counts ? ge::DT_INT64 : x.dtype;
        const Job job = Reducing({x}, axes, call.Int(0), {dtype}, [fold, integers = IsInteger(x.dtype)](auto& lanes) {
            lanes[0] = {fold(lanes[0], integers)};
        });
        if (traits & kNeedsValues) {
            ExpectValues(x, job);
        }
        return job;
    };
}

#define OPSIM_FOLD(...) [](const Values& lane, bool) -> Value { return __VA_ARGS__; }
const Row kReductions[] = {
    {"ReduceSum", Reduction(kNoAxesMeanNone | kCountsBools, Sum)},
    {"ReduceNansum", Reduction(kCountsBools, SumOfNumbers)},
    {"ReduceProd", Reduction(kNoAxesMeanNone, ProductOf)},
    {"ReduceMean", Reduction(kNoAxesMeanNone, Mean)},
    {"ReduceMax", Reduction(kNoAxesMeanNone | kNeedsValues, OPSIM_FOLD(lane[PlaceOfBest(lane, true)]))},
    {"ReduceMin", Reduction(kNoAxesMeanNone | kNeedsValues, OPSIM_FOLD(lane[PlaceOfBest(lane, false)]))},
    {"ReduceAny", Reduction(kGivesBool, OPSIM_FOLD(CountOfZeros(lane) < lane.size()))},
    {"ReduceAll", Reduction(kGivesBool, OPSIM_FOLD(CountOfZeros(lane) == 0))},
    {"ReduceLogSum", Reduction(0, OPSIM_FOLD(std::log(Sum(lane))))},
    {"ReduceLogSumExp", Reduction(0, LogOfSumOfExps)},
};

// Gives the place, and perhaps the value.
Job Best(const View& x, int64_t axis, bool keepAxis, bool maximum, std::vector<op::DataType> dtypes)
{
    const Job job = Reducing({x}, {axis}, keepAxis, dtypes, [maximum](std::vector<Values>& lanes) {
        const size_t place = PlaceOfBest(lanes[0], maximum);
        lanes.back() = {lanes[0][place]};
        lanes[0] = {static_cast<Value>(place)};
    });
    ExpectValues(x, job);
    return job;
}

OPSIM_BUILT_IN(ArgMaxV2) { return Best(call.Input(0), call.Index(1), false, true, {ge::DT_INT32}); }
OPSIM_BUILT_IN(ArgMin) { return Best(call.Input(0), call.Index(1), false, false, {ge::DT_INT32}); }
OPSIM_BUILT_IN(ArgMaxWithValue)
{
    return Best(call.Input(0), call.Int(0), call.Int(1), true, {ge::DT_INT32, call.Input(0).dtype});
}
OPSIM_BUILT_IN(ArgMinWithValue)
{
    return Best(call.Input(0), call.Int(0), call.Int(1), false, {ge::DT_INT32, call.Input(0).dtype});
}

// The variance about the mean that is the second input; without one, also the mean. `finish` makes the result of it.
Job Spread(const Call& call, size_t keepAxes, int64_t correction, std::function<Value(Value)> finish)
{
    const View& x = call.Input(0);
    const bool hasMean = call.inputs.size() > 1;
    const Views sources = hasMean ? Views{x, Stretched(call.Input(1), DimsOf(x))} : Views{x};
    const std::vector<op::DataType> dtypes(hasMean ? 1 : 2, x.dtype);
    return Reducing(sources, AxesOrAll(call.Ints(0), x), call.Int(keepAxes), dtypes, [=](std::vector<Values>& lanes) {
        const Value mean = Mean(lanes[0]);
        Value squares = 0;
        for (size_t place = 0; place < lanes[0].size(); ++place) {
            const Value distance = lanes[0][place] - (hasMean ? lanes[1][place] : mean);
            squares += distance * distance;
        }
        lanes = {{finish(squares / std::max<Value>(static_cast<Value>(lanes[0].size()) - correction, 0))}, {mean}};
    });
}

OPSIM_BUILT_IN(ReduceVar)
{
    return Spread(call, 2, call.Int(1, 1), [](Value variance) { return variance; });
}
OPSIM_BUILT_IN(ReduceStdV2)
{
    return Spread(call, 2, call.Int(1, 1), [](Value variance) { return std::sqrt(variance); });
}
OPSIM_BUILT_IN(ReduceStdV2Update)
{
    return Spread(call, 3, call.Int(2, 1) ? call.Int(4, 1) : 0,
                  [root = call.Int(1)](Value variance) { return root ? std::sqrt(variance) : variance; });
}
OPSIM_BUILT_IN(ReduceStdWithMean)
{
    return Spread(call, 2, call.Int(1, 1) ? call.Int(5, 1) : 0,
                  [invert = call.Int(3), epsilon = call.Real(4, 0.001)](Value variance) {
                      return invert ? 1 / std::sqrt(variance + epsilon) : std::sqrt(variance);
                  });
}

OPSIM_BUILT_IN(ReduceMeanWithCount)
{
    const View& x = call.Input(0);
    const Views sources = {x, Stretched(call.Input(1), DimsOf(x)), Stretched(call.Input(2), DimsOf(x))};
    return Reducing(sources, AxesOrAll(call.Ints(0), x), call.Int(1), {x.dtype}, [](std::vector<Values>& lanes) {
        for (size_t place = 0; place < lanes[0].size(); ++place) {
            lanes[0][place] *= lanes[1][place] / lanes[2][place];
        }
        lanes[0] = {Sum(lanes[0])};
    });
}

OPSIM_BUILT_IN(Dot)
{
    const View &x = call.Input(0), &y = call.Input(1);
    OPSIM_EXPECT(RankOf(x) == 1 && x.shape == y.shape, "needs two vectors of one length, and was given %s and %s",
                 OPSIM_TEXT(x.shape), OPSIM_TEXT(y.shape));
    return Reducing({x, y}, {0}, false, {x.dtype}, [integers = IsInteger(x.dtype)](std::vector<Values>& lanes) {
        for (size_t place = 0; place < lanes[0].size(); ++place) {
            lanes[0][place] = Times(lanes[0][place], lanes[1][place], integers);
        }
        lanes[0] = {Sum(lanes[0], integers)};
    });
}

OPSIM_BUILT_IN(TensorEqual)
{
    const bool sameShape = call.Input(0).shape == call.Input(1).shape;
    return Calculating(call.inputs, {{ge::DT_BOOL, {1}}}, [sameShape](std::vector<Values>& arrays) {
        arrays[0] = {static_cast<Value>(sameShape && arrays[0] == arrays[1])};
    });
}

OPSIM_BUILT_IN(AddN, AccumulateNV2)
{
    const op::DataType dtype = call.Input(0).dtype;
    const Dims dims = Broadcast(call.inputs);
    Views sources;
    for (const View& input : call.inputs) {
        OPSIM_EXPECT(input.dtype == dtype, "cannot combine %s with %s", OPSIM_TEXT(dtype), OPSIM_TEXT(input.dtype));
        sources.push_back(Stretched(input, dims));
    }
    return Calculating(sources, {{dtype, dims}}, [integers = IsInteger(dtype)](std::vector<Values>& arrays) {
        for (size_t index = 1; index < arrays.size(); ++index) {
            for (size_t place = 0; place < arrays[0].size(); ++place) {
                arrays[0][place] = Plus(arrays[0][place], arrays[index][place], integers);
            }
        }
    });
}

}  // namespace
}  // namespace opsim::builtins

namespace l0op {

#define OPSIM_REDUCTION(Function, type)                                                            \
    Tensor Function(Tensor x, Ints axes, bool keepDims, Executor executor)                         \
    {                                                                                              \
        return Apply(type, executor, OP_INPUT(x, IndexTensor(axes, executor)), OP_ATTR(keepDims)); \
    }
OPSIM_REDUCTION(ReduceSumOp, "ReduceSum")
OPSIM_REDUCTION(ReduceNansum, "ReduceNansum")
OPSIM_REDUCTION(ReduceMin, "ReduceMin")
OPSIM_REDUCTION(ReduceAll, "ReduceAll")
OPSIM_REDUCTION(ReduceLogSum, "ReduceLogSum")
OPSIM_REDUCTION(ReduceLogSumExp, "ReduceLogSumExp")

Tensor ReduceAny(Tensor x, Ints axes, bool keepDims, Executor executor)
{
    x = x && op::IsComplexType(x->GetDataType()) ? Cast(x, ge::DT_BOOL, executor) : x;
    return Apply("ReduceAny", executor, OP_INPUT(x, IndexTensor(axes, executor)), OP_ATTR(keepDims));
}

// The kernel is given every axis by name.
static Tensor ReduceAxesOrAll(const char* type, Tensor x, Ints axes, bool keepDims, bool noAxesMeanNone,
                              Executor executor)
{
    const bool all = x && axes && axes->Size() == 0 && !noAxesMeanNone;
    Tensor named = all ? IndexTensor(AxesOrAll({}, View(*x)), executor) : IndexTensor(axes, executor);
    return Apply(type, executor, OP_INPUT(x, named), OP_ATTR(keepDims));
}

Tensor ReduceMax(Tensor x, Ints axes, bool keepDims, bool noopWithEmptyAxes, Executor executor)
{
    return ReduceAxesOrAll("ReduceMax", x, axes, keepDims, noopWithEmptyAxes, executor);
}
Tensor ReduceMean(Tensor x, Ints axes, bool keepDims, bool noopWithEmptyAxes, Executor executor)
{
    return ReduceAxesOrAll("ReduceMean", x, axes, keepDims, noopWithEmptyAxes, executor);
}
Tensor ReduceMean(Tensor x, Ints axes, bool keepDims, Executor executor)
{
    return ReduceMean(x, axes, keepDims, false, executor);
}
Tensor ReduceProd(Tensor x, Tensor axes, bool keepDims, Executor executor)
{
    return Apply("ReduceProd", executor, OP_INPUT(x, axes), OP_ATTR(keepDims));
}

// On the A2 the places are int32, whatever was asked for.
static Tensor PlaceOfExtreme(const char* type, Tensor x, int64_t axis, bool keepAxis, Executor executor)
{
    Tensor places = Apply(type, executor, OP_INPUT(x, IndexTensor(Dims{axis}, executor)));
    return places && keepAxis && x->GetViewShape().GetDimNum() > 0 ? UnsqueezeNd(places, axis, executor) : places;
}

Tensor ArgMaxV2(Tensor x, int64_t axis, bool keepAxis, op::DataType, Executor executor)
{
    return PlaceOfExtreme("ArgMaxV2", x, axis, keepAxis, executor);
}
Tensor ArgMin(Tensor x, int64_t axis, bool keepAxis, op::DataType, Executor executor)
{
    return PlaceOfExtreme("ArgMin", x, axis, keepAxis, executor);
}
TwoTensors ArgMaxWithValue(Tensor x, int64_t axis, bool keepAxis, op::DataType indexType, Executor executor)
{
    return ApplyForTwo("ArgMaxWithValue", executor, OP_INPUT(x), OP_ATTR(axis, keepAxis), indexType);
}
TwoTensors ArgMinWithValue(Tensor x, int64_t axis, bool keepAxis, op::DataType indexType, Executor executor)
{
    return ApplyForTwo("ArgMinWithValue", executor, OP_INPUT(x), OP_ATTR(axis, keepAxis), indexType);
}

std::tuple<Tensor, Tensor> ReduceVar(Tensor x, Ints axes, int64_t correction, bool keepDims, bool isMeanOut,
                                     Executor executor)
{
    return ApplyForTwo("ReduceVar", executor, OP_INPUT(x), OP_ATTR(axes, correction, keepDims, isMeanOut));
}
Tensor ReduceStdWithMean(Tensor x, Tensor mean, Ints axes, int64_t correction, bool keepDims, bool invert, float eps,
                         Executor executor)
{
    return Apply("ReduceStdWithMean", executor, OP_INPUT(x, mean),
                 OP_ATTR(axes, correction != 0, keepDims, invert, eps, correction));
}
Tensor ReduceMeanWithCount(Tensor x, Tensor count, Tensor countSum, Ints axes, bool keepDims, Executor executor)
{
    return Apply("ReduceMeanWithCount", executor, OP_INPUT(x, count, countSum), OP_ATTR(axes, keepDims));
}
Tensor Dot(Tensor x, Tensor y, Executor executor) { return Apply("Dot", executor, OP_INPUT(x, y)); }
Tensor TensorEqual(Tensor x, Tensor y, Executor executor) { return Apply("TensorEqual", executor, OP_INPUT(x, y)); }
Tensor AddN(const aclTensorList* tensors, Executor executor)
{
    return Apply("AddN", executor, OP_INPUT(tensors), OP_ATTR(tensors ? tensors->Size() : 0));
}

}  // namespace l0op
