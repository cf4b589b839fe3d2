#include "opdev/plan.h"

#include <algorithm>

#include "acl/device.h"

namespace opsim::opdev {
namespace {

constexpr uint64_t kAlignment = 512;

uint64_t Aligned(uint64_t bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }

bool IsCallers(const View& view) { return !view.storage->IsFromWorkspace() && !view.storage->IsOnHost(); }

bool MayOverlap(const View& first, const View& second)
{
    const auto at = [](const View& view, int64_t bytes) { return At(view.storage->GetAddr(), bytes); };
    return IsCallers(first) && IsCallers(second) && at(first, first.Bytes().begin) < at(second, second.Bytes().end) &&
           at(second, second.Bytes().begin) < at(first, first.Bytes().end);
}

}  // namespace

std::vector<const View*> Step::Views() const
{
    std::vector<const View*> views;
    for (const std::vector<View>* side : {&reads, &writes}) {
        for (const View& view : *side) {
            views.push_back(&view);
        }
    }
    return views;
}

void Plan::Add(Step step)
{
    layout_.reset();
    steps_.push_back(std::move(step));
}

aclnnStatus Plan::Miss(const std::string& stepName, aclnnStatus status)
{
    if (missedStatus_ == ACLNN_SUCCESS) {
        missedStep_ = stepName;
        missedStatus_ = status;
    }
    return status;
}

// As in CANN, a kernel whose result is only copied to a contiguous output writes that output itself.
bool Plan::CanSpare(const Step& copy) const
{
    const View& source = copy.reads[0];
    const View& destination = copy.writes[0];
    if (!source.storage->IsFromWorkspace() || !IsCallers(destination) || source.offset != 0) {
        return false;
    }
    const Place& place = layout_->places.at(source.storage.get());
    if (place.destination != nullptr || source.Bytes().end != place.bytes) {
        return false;
    }
    for (const Step& step : steps_) {
        for (const View* view : step.Views()) {
            if (&step != &copy && MayOverlap(*view, destination)) {
                return false;
            }
        }
        for (const View& written : step.writes) {
            if (&step > &copy && written.storage == source.storage) {
                return false;
            }
        }
    }
    return true;
}

const Plan::Layout& Plan::CurrentLayout() const
{
    if (layout_) {
        return *layout_;
    }
    Layout& layout = *(layout_ = std::make_unique<Layout>());
    std::vector<Place*> inOrderOfUse;
    for (const Step& step : steps_) {
        layout.bytes = std::max(layout.bytes, step.workspaceBytes);
        for (const View* view : step.Views()) {
            if (view->storage->IsFromWorkspace()) {
                const auto [place, isNew] = layout.places.try_emplace(view->storage.get());
                place->second.bytes = std::max(place->second.bytes, view->Bytes().end);
                if (isNew) {
                    inOrderOfUse.push_back(&place->second);
                }
            }
        }
    }
    for (const Step& step : steps_) {
        if (step.kind == Step::Kind::PlainCopy && CanSpare(step)) {
            layout.places[step.reads[0].storage.get()].destination = &step.writes[0];
        }
    }
    for (Place* place : inOrderOfUse) {
        if (place->destination == nullptr) {
            place->offset = Aligned(layout.bytes);
            layout.bytes = place->offset + Aligned(std::max<int64_t>(place->bytes, 1));
        }
    }
    return layout;
}

Plan::Overlaps Plan::CurrentOverlaps() const
{
    const auto first = [](const View& view) { return At(view.storage->GetAddr(), view.FirstByte()); };
    std::vector<const View*> all;
    for (const Step& step : steps_) {
        const std::vector<const View*> views = step.Views();
        all.insert(all.end(), views.begin(), views.end());
    }
    Overlaps overlaps;
    for (const Step& step : steps_) {
        for (const View& written : step.writes) {
            for (const View* other : all) {
                const bool placed = written.storage->GetAddr() != nullptr && other->storage->GetAddr() != nullptr;
                if (placed && other->storage != written.storage && MayOverlap(written, *other)) {
                    overlaps[{&written, other}] = first(written) - first(*other);
                }
            }
        }
    }
    return overlaps;
}

void Plan::KeepPlannedOverlaps()
{
    if (!plannedOverlaps_) {
        plannedOverlaps_ = CurrentOverlaps();
    }
}

aclnnStatus Plan::CheckOverlaps() const
{
    const Overlaps now = plannedOverlaps_ ? CurrentOverlaps() : Overlaps();
    CHECK_COND(now.empty() || std::includes(plannedOverlaps_->begin(), plannedOverlaps_->end(), now.begin(), now.end()),
               ACLNN_ERR_PARAM_INVALID,
               "at the new addresses an output overlaps another tensor, which the first phase did not plan for; "
               "call the first phase again");
    return ACLNN_SUCCESS;
}

// EnqueueKernel checks a kernel's tensors, by name; these are the helpers'.
aclnnStatus Plan::CheckMemory() const
{
    for (const Step& step : steps_) {
        for (const View* view : step.Views()) {
            if (step.kind == Step::Kind::Kernel || view->storage->IsFromWorkspace() || view->IsEmpty()) {
                continue;
            }
            const auto which = [&] {
                return std::string("a tensor of shape ") + op::ToString(view->shape).GetString() + " that " +
                       step.name + " uses";
            };
            const aclStorage& storage = *view->storage;
            CHECK_COND(storage.GetAddr() != nullptr, ACLNN_ERR_PARAM_NULLPTR, "%s has a null address", which().c_str());
            const int64_t held = storage.IsOnHost() ? storage.HostBytes().size() : DeviceBytesFrom(storage.GetAddr());
            CHECK_COND(held >= 0, ACLNN_ERR_PARAM_INVALID, "%s is not in memory from aclrtMalloc", which().c_str());
            CHECK_COND(view->Bytes().end <= held, ACLNN_ERR_PARAM_INVALID,
                       "%s needs %ld bytes, but its allocation holds %ld", which().c_str(), view->Bytes().end, held);
        }
    }
    return ACLNN_SUCCESS;
}

aclnnStatus Plan::Run(void* workspace, uint64_t workspaceBytes, aclrtStream stream) const
{
    CHECK_COND(missedStatus_ == ACLNN_SUCCESS, missedStatus_, "the first phase could not add %s and did not say so",
               missedStep_.c_str());
    const Layout& layout = CurrentLayout();
    if (layout.bytes > 0) {
        CHECK_COND(workspace != nullptr, ACLNN_ERR_PARAM_NULLPTR, "workspace is null; %lu bytes are needed",
                   layout.bytes);
        const uint64_t held = std::min<uint64_t>(workspaceBytes, std::max<int64_t>(DeviceBytesFrom(workspace), 0));
        CHECK_COND(held >= layout.bytes, ACLNN_ERR_PARAM_INVALID,
                   "workspace has %lu bytes of device memory; %lu are needed", held, layout.bytes);
    }
    if (const aclnnStatus status = CheckMemory()) {
        return status;
    }
    if (const aclnnStatus status = CheckOverlaps()) {
        return status;
    }

    const auto startOf = [&](const aclStorage* storage) {
        const auto found = layout.places.find(storage);
        if (found == layout.places.end()) {
            return At(storage->GetAddr(), 0);
        }
        const View* destination = found->second.destination;
        return destination ? At(destination->storage->GetAddr(), destination->FirstByte())
                           : At(workspace, found->second.offset);
    };
    for (const Step& step : steps_) {
        Addresses addresses;
        for (const View* view : step.Views()) {
            addresses.push_back(At(startOf(view->storage.get()), view->FirstByte()));
        }
        if (step.kind == Step::Kind::PlainCopy && addresses[0] == addresses[1]) {
            continue;
        }
        if (const aclnnStatus status = step.enqueue(addresses, workspace, stream)) {
            return status;
        }
    }
    return ACLNN_SUCCESS;
}

}  // namespace opsim::opdev
