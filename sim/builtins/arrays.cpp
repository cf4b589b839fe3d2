#include "builtins/arrays.h"

#include <stdexcept>

#include "core/text.h"

namespace opsim::builtins {
namespace {

struct Axis {
    int64_t count;
    int64_t fromStride;  // in bytes
    int64_t toStride;
};

// Copies runs of `runBytes` along the axes, the outermost first.
struct Walk {
    std::vector<Axis> axes;
    int64_t runBytes;
};

// Merges the axes that follow each other on both sides, the innermost ones into the run.
Walk WalkOf(const View& source, const View& destination)
{
    const int64_t elementBytes = op::TypeSize(source.dtype);
    Walk walk{{}, elementBytes};
    for (size_t index = source.shape.GetDimNum(); index-- > 0;) {
        if (source.shape[index] == 1) {
            continue;
        }
        const Axis axis{source.shape[index], source.strides[index] * elementBytes,
                        destination.strides[index] * elementBytes};
        Axis* inner = walk.axes.empty() ? nullptr : &walk.axes.front();
        if (!inner && axis.fromStride == walk.runBytes && axis.toStride == walk.runBytes) {
            walk.runBytes *= axis.count;
        } else if (inner && axis.fromStride == inner->fromStride * inner->count &&
                   axis.toStride == inner->toStride * inner->count) {
            inner->count *= axis.count;
        } else {
            walk.axes.insert(walk.axes.begin(), axis);
        }
    }
    return walk;
}

// A size that the compiler knows makes each short run one move.
template <typename Size>
void CopyRuns(Axis axis, Size runBytes, const uint8_t* from, uint8_t* to)
{
    for (int64_t index = 0; index < axis.count; ++index) {
        std::memcpy(to + index * axis.toStride, from + index * axis.fromStride, runBytes);
    }
}

void CopyAlong(const Walk& walk, size_t depth, const uint8_t* from, uint8_t* to)
{
    const Axis axis = depth < walk.axes.size() ? walk.axes[depth] : Axis{1, 0, 0};
    if (depth + 1 < walk.axes.size()) {
        for (int64_t index = 0; index < axis.count; ++index) {
            CopyAlong(walk, depth + 1, from + index * axis.fromStride, to + index * axis.toStride);
        }
        return;
    }
    switch (walk.runBytes) {
        case 1: return CopyRuns(axis, std::integral_constant<size_t, 1>(), from, to);
        case 2: return CopyRuns(axis, std::integral_constant<size_t, 2>(), from, to);
        case 4: return CopyRuns(axis, std::integral_constant<size_t, 4>(), from, to);
        case 8: return CopyRuns(axis, std::integral_constant<size_t, 8>(), from, to);
        default: return CopyRuns(axis, walk.runBytes, from, to);
    }
}

template <typename Wide>
Values Widen(const std::vector<uint8_t>& bytes, op::DataType dtype, int64_t count)
{
    std::vector<Wide> wide(count);
    opdev::ConvertElements(bytes.data(), dtype, wide.data(), opdev::DataTypeOf<Wide>(), count);
    return {wide.begin(), wide.end()};
}

// Toward zero, and with NaN as 0.
uint64_t IntegerBits(Value value)
{
    if (value < 0) {
        return static_cast<int64_t>(std::max<Value>(value, INT64_MIN));
    }
    return value > 0 ? static_cast<uint64_t>(std::min<Value>(value, UINT64_MAX)) : 0;
}

}  // namespace

void Refuse(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const std::string text = FormatList(format, arguments);
    va_end(arguments);
    throw std::invalid_argument(text);
}

op::Shape ShapeOf(const Dims& dims)
{
    OPSIM_EXPECT(dims.size() <= op::MAX_DIM_NUM, "needs %zu axes; allowed: at most %lu", dims.size(), op::MAX_DIM_NUM);
    op::Shape shape;
    op::ToShape(dims, shape);
    const bool negative = std::any_of(dims.begin(), dims.end(), [](int64_t dim) { return dim < 0; });
    OPSIM_EXPECT(!negative && shape.GetShapeSize() >= 0 && shape.GetShapeSize() <= opdev::kMaxElements,
                 "cannot make a tensor of shape %s", OPSIM_TEXT(dims));
    return shape;
}

int64_t Product(const Dims& dims, size_t begin, size_t end)
{
    return begin < std::min(end, dims.size()) ? dims[begin] * Product(dims, begin + 1, end) : 1;
}

Dims Broadcast(const Views& views)
{
    op::Shape joint;
    for (const View& view : views) {
        OPSIM_EXPECT(op::BroadcastInferShape(joint, view.shape, joint), "cannot broadcast %s with %s",
                     OPSIM_TEXT(joint), OPSIM_TEXT(view.shape));
    }
    return op::ToShapeVector(joint);
}

int64_t AxisAmong(int64_t axis, int64_t rank) { return __builtin_ctzll(MarkAxes({axis}, rank)); }

uint64_t MarkAxes(const Dims& axes, int64_t rank)
{
    rank = std::max<int64_t>(rank, 1);
    uint64_t marks = 0;
    for (const int64_t given : axes) {
        const int64_t axis = given < 0 ? given + rank : given;
        OPSIM_EXPECT(axis >= 0 && axis < rank && rank <= static_cast<int64_t>(op::MAX_DIM_NUM) && !(marks >> axis & 1),
                     "was given %s, which are not distinct axes among %ld", OPSIM_TEXT(axes), rank);
        marks |= uint64_t{1} << axis;
    }
    return marks;
}

View Restrided(View view, const Dims& dims, const Dims& strides)
{
    OPSIM_EXPECT(dims.size() == strides.size(), "was given shape %s and strides %s, which describe no view",
                 OPSIM_TEXT(dims), OPSIM_TEXT(strides));
    view.shape = ShapeOf(dims);
    view.strides = strides;
    return view;
}

View Stretched(const View& view, const Dims& dims)
{
    const op::Shape shape = ShapeOf(dims);
    op::Shape joint;
    OPSIM_EXPECT(op::BroadcastInferShape(view.shape, shape, joint) && joint == shape, "cannot stretch %s to %s",
                 OPSIM_TEXT(view.shape), OPSIM_TEXT(dims));
    Dims strides(dims.size() - RankOf(view), 0);
    for (int64_t axis = 0; axis < RankOf(view); ++axis) {
        strides.push_back(view.shape[axis] == 1 ? 0 : view.strides[axis]);
    }
    return Restrided(view, dims, strides);
}

View Permuted(const View& view, const Dims& order)
{
    const int64_t rank = RankOf(view);
    Dims dims;
    Dims strides;
    uint32_t taken = 0;
    for (const int64_t given : order) {
        if (const int64_t axis = given < 0 ? given + rank : given; axis >= 0 && axis < rank) {
            taken |= 1U << axis;
            dims.push_back(view.shape[axis]);
            strides.push_back(view.strides[axis]);
        }
    }
    OPSIM_EXPECT(order.size() == view.strides.size() && __builtin_popcount(taken) == rank,
                 "was given %s, which is no order of %ld axes", OPSIM_TEXT(order), rank);
    return Restrided(view, dims, strides);
}

View Narrowed(View view, int64_t axis, int64_t start, int64_t count, int64_t step)
{
    view.offset += count > 0 ? start * view.strides[axis] : 0;
    view.strides[axis] *= count > 1 ? step : 1;
    view.shape[axis] = count;
    return view;
}

View Widened(const View& view, int64_t axis)
{
    Dims dims = DimsOf(view);
    Dims strides = view.strides;
    dims.insert(dims.begin() + axis, 1);
    strides.insert(strides.begin() + axis, 0);
    return Restrided(view, dims, strides);
}

View Constant(op::DataType dtype, double value)
{
    const aclTensor tensor({}, dtype, ge::FORMAT_ND);
    tensor.SharedStorage()->AllocateOnHost(op::CalcShapeBytes(1, dtype, true));
    OPSIM_EXPECT(value == 0 || opdev::ConvertElements(&value, ge::DT_DOUBLE, tensor.GetData(), dtype, 1),
                 "does not take %s", OPSIM_TEXT(dtype));
    return View(tensor);
}

bool IsInteger(op::DataType dtype) { return op::IsIntegralType(dtype, true); }

void CopyElements(const View& source, const uint8_t* from, const View& destination, uint8_t* to)
{
    if (!source.IsEmpty()) {
        CopyAlong(WalkOf(source, destination), 0, from, to);
    }
}

Values Load(const View& view, const uint8_t* first)
{
    const int64_t count = view.shape.GetShapeSize();
    std::vector<uint8_t> bytes(op::CalcShapeBytes(count, view.dtype));
    CopyElements(view, first, view.Reshaped(view.shape), bytes.data());
    const auto widen = view.dtype == ge::DT_UINT64 ? Widen<uint64_t>
                       : IsInteger(view.dtype)     ? Widen<int64_t>
                                                   : Widen<double>;
    return widen(bytes, view.dtype, count);
}

void Store(const Values& values, const View& view, uint8_t* first)
{
    std::vector<uint8_t> bytes(op::CalcShapeBytes(values.size(), view.dtype));
    if (op::IsIntegralType(view.dtype)) {
        std::vector<uint64_t> wide(values.size());
        std::transform(values.begin(), values.end(), wide.begin(), IntegerBits);
        opdev::ConvertElements(wide.data(), ge::DT_UINT64, bytes.data(), view.dtype, wide.size());
    } else {
        // Rounding twice is harmless from a type more than twice as wide.
        const std::vector<double> wide(values.begin(), values.end());
        opdev::ConvertElements(wide.data(), ge::DT_DOUBLE, bytes.data(), view.dtype, wide.size());
    }
    CopyElements(view.Reshaped(view.shape), bytes.data(), view, first);
}

}  // namespace opsim::builtins
