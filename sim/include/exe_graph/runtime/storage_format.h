// A tensor's format as the user gave it and as it is stored.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace gert {

// Which axes of length 1 are inserted on the way from the origin shape to the storage shape.
class ExpandDimsType {
public:
    using AxisIndex = uint64_t;
    static constexpr size_t kMaxExpandSize = 56;

    ExpandDimsType() {}
    // A '1' for each inserted axis and a '0' for each kept one: "1100".
    explicit ExpandDimsType(const ge::char_t* axes)
    {
        for (; axes && axes[size_] != '\0' && size_ < kMaxExpandSize; ++size_) {
            inserted_ |= uint64_t{axes[size_] == '1'} << size_;
        }
    }

    bool operator==(const ExpandDimsType& other) const { return size_ == other.size_ && inserted_ == other.inserted_; }
    AxisIndex GetFullSize() const { return size_; }
    void SetExpandIndex(AxisIndex axis) { inserted_ |= uint64_t{1} << axis; }
    bool IsExpandIndex(AxisIndex axis) const { return inserted_ >> axis & 1; }

private:
    uint64_t size_ = 0;
    uint64_t inserted_ = 0;
};

struct StorageFormat {
    StorageFormat() {}
    StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& expansion)
        : origin_(origin), storage_(storage), expansion_(expansion)
    {
    }

    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }
    ExpandDimsType GetExpandDimsType() const { return expansion_; }
    ExpandDimsType& MutableExpandDimsType() { return expansion_; }
    void SetOriginFormat(ge::Format format) { origin_ = format; }
    void SetStorageFormat(ge::Format format) { storage_ = format; }
    void SetExpandDimsType(const ExpandDimsType& expansion) { expansion_ = expansion; }
    bool operator==(const StorageFormat& other) const
    {
        return origin_ == other.origin_ && storage_ == other.storage_ && expansion_ == other.expansion_;
    }
    bool operator!=(const StorageFormat& other) const { return !(*this == other); }

private:
    ge::Format origin_ = ge::FORMAT_ND;
    ge::Format storage_ = ge::FORMAT_ND;
    ExpandDimsType expansion_;
};

}  // namespace gert
