// The steps of an executor, and where their tensors lie when they run.
#pragma once

#include <functional>
#include <optional>

#include "opdev/op_dfx.h"
#include "opdev/view.h"

namespace opsim::opdev {

// Of the first element of each view: those read, then those written.
using Addresses = std::vector<uint8_t*>;

struct Step {
    // A plain copy is from and to contiguous memory, so that its source may be made in its destination instead.
    enum class Kind { Kernel, Helper, PlainCopy };

    std::string name;
    Kind kind;
    std::vector<View> reads;
    std::vector<View> writes;
    std::function<aclnnStatus(const Addresses& addresses, void* workspace, aclrtStream stream)> enqueue;
    uint64_t workspaceBytes = 0;

    std::vector<const View*> Views() const;
};

class Plan {
public:
    void Add(Step step);
    // Makes Run fail, for a step that could not be added. Returns `status`.
    aclnnStatus Miss(const std::string& stepName, aclnnStatus status);

    // Before a caller gives a tensor another address.
    void KeepPlannedOverlaps();

    uint64_t WorkspaceBytes() const { return CurrentLayout().bytes; }
    aclnnStatus Run(void* workspace, uint64_t workspaceBytes, aclrtStream stream) const;

    std::string folder;  // of the operator whose source created the executor
    TensorParameters inputs;
    TensorParameters outputs;

private:
    struct Place {
        int64_t bytes = 0;
        // Kernels use the start of the workspace in turn; temporaries follow.
        uint64_t offset = 0;
        // For a temporary that is made where a copy would have put it.
        const View* destination = nullptr;
    };
    struct Layout {
        std::map<const aclStorage*, Place> places;
        uint64_t bytes = 0;
    };

    // How far each of the caller's views that is written lies from each other one that it overlaps.
    using Overlaps = std::map<std::pair<const View*, const View*>, int64_t>;

    Overlaps CurrentOverlaps() const;
    aclnnStatus CheckOverlaps() const;
    const Layout& CurrentLayout() const;
    bool CanSpare(const Step& copy) const;
    aclnnStatus CheckMemory() const;

    std::vector<Step> steps_;
    mutable std::unique_ptr<Layout> layout_;
    std::optional<Overlaps> plannedOverlaps_;
    std::string missedStep_;
    aclnnStatus missedStatus_ = ACLNN_SUCCESS;
};

std::vector<Argument> ArgumentsIn(ArgumentGroups groups, ArgumentGroup::Role role);
// None for an absent argument, or for one that is no tensor and no list of them.
std::vector<const aclTensor*> TensorsOf(const Argument& argument);
void SetShapes(const aclTensor* output, const op::Shape& shape);

// These three know only the operators of packages.
bool HasKernel(const char* type, ArgumentGroups groups);
aclnnStatus InferPackagedShapes(const char* type, ArgumentGroups groups);
aclnnStatus AddPackagedKernel(const char* type, aclOpExecutor* executor, ArgumentGroups groups);

}  // namespace opsim::opdev
