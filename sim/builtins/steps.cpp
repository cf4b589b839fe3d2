#include "builtins/steps.h"

#include "acl/device.h"

namespace opsim::opdev {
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

Span AroundFirstElement(const View& view)
{
    const Span bytes = view.Bytes();
    return {bytes.begin - view.FirstByte(), bytes.end - view.FirstByte()};
}

}  // namespace

void AddWork(const char* helper, Step::Kind kind, const std::vector<View>& sources, const View& destination,
             aclOpExecutor* executor, std::function<void(const Addresses&)> work)
{
    if (destination.IsEmpty()) {
        return;
    }
    // The task keeps the sources, since a host tensor's bytes would go with the executor.
    const auto enqueue = [work, sources](const Addresses& addresses, void*, aclrtStream stream) {
        const auto task = [work, sources, addresses] {
            work(addresses);
            return LaunchResult{};
        };
        return Enqueue(stream, task) == ACL_SUCCESS ? ACLNN_SUCCESS : ACLNN_ERR_RUNTIME_ERROR;
    };
    executor->GetPlan().Add({helper, kind, sources, {destination}, enqueue});
}

bool AddCopy(const char* helper, const View& source, const View& destination, aclOpExecutor* executor)
{
    if (destination.IsEmpty()) {
        return true;
    }
    const Span read = AroundFirstElement(source);
    const Span written = AroundFirstElement(destination);
    const bool wholeBytes = op::TypeSize(source.dtype) < ge::kDataTypeSizeBitOffset;
    if (source.IsContiguous() && destination.IsContiguous() &&
        (wholeBytes || (source.offset == 0 && destination.offset == 0))) {
        AddWork(helper, Step::Kind::PlainCopy, {source}, destination, executor,
                [bytes = read.end](const Addresses& at) { std::memmove(at[1], at[0], bytes); });
        return true;
    }
    OPSIM_REQUIRE(wholeBytes, return false,
                  "%s cannot copy a strided or offset view of %s, which is narrower than a byte", helper,
                  OPSIM_TEXT(source.dtype));
    const auto copy = [walk = WalkOf(source, destination), read, written](const Addresses& at) {
        const uint8_t* from = at[0];
        uint8_t* to = at[1];
        if (from + read.begin < to + written.end && to + written.begin < from + read.end) {
            const std::vector<uint8_t> before(from + read.begin, from + read.end);
            CopyAlong(walk, 0, before.data() - read.begin, to);
        } else {
            CopyAlong(walk, 0, from, to);
        }
    };
    AddWork(helper, Step::Kind::Helper, {source}, destination, executor, copy);
    return true;
}

bool IsUsable(const char* helper, const aclTensor* tensor)
{
    OP_CHECK(tensor != nullptr, OP_LOGE(ACLNN_ERR_INNER_NULLPTR, "%s was given a null tensor", helper), return false);
    OPSIM_REQUIRE(op::Validate(tensor), return false, "%s was given a view that reaches outside its storage: %s",
                  helper, tensor->ToString().GetString());
    return true;
}

bool HasNoNegativeDim(const op::Shape& shape)
{
    return std::all_of(&shape[0], &shape[0] + shape.GetDimNum(), [](int64_t dim) { return dim >= 0; });
}

bool MarkAxes(const char* helper, const aclIntArray* axes, int64_t rank, uint64_t& marks)
{
    marks = 0;
    for (uint64_t index = 0; index < axes->Size(); ++index) {
        const int64_t axis = (*axes)[index] < 0 ? (*axes)[index] + rank : (*axes)[index];
        OPSIM_REQUIRE(axis >= 0 && axis < rank && rank <= static_cast<int64_t>(op::MAX_DIM_NUM) && !(marks >> axis & 1),
                      return false, "%s was given %s, which are not distinct axes among %ld", helper,
                      axes->ToString().GetString(), rank);
        marks |= uint64_t{1} << axis;
    }
    return true;
}

Packaged AddPackaged(const char* type, aclOpExecutor* executor, ArgumentGroups groups)
{
    if (!HasKernel(type, groups)) {
        return Packaged::Absent;
    }
    return AddKernel(type, executor, groups) == ACLNN_SUCCESS ? Packaged::Added : Packaged::Failed;
}

}  // namespace opsim::opdev
