// The live objects behind one kind of opaque handle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace opsim {

// Handles are serial numbers, so that a destroyed one is never mistaken for a later object.
template <typename T>
class Handles {
public:
    // Never destroyed: streams may still be working when the process exits.
    static Handles& Live()
    {
        static Handles* live = new Handles;
        return *live;
    }

    void* Add(std::shared_ptr<T> object)
    {
        const std::lock_guard lock(mutex_);
        void* handle = reinterpret_cast<void*>(++serial_ * alignof(std::max_align_t));
        objects_[handle] = std::move(object);
        return handle;
    }

    std::shared_ptr<T> Find(void* handle)
    {
        const std::lock_guard lock(mutex_);
        const auto found = objects_.find(handle);
        return found == objects_.end() ? nullptr : found->second;
    }

    std::shared_ptr<T> Remove(void* handle)
    {
        const std::lock_guard lock(mutex_);
        const auto entry = objects_.extract(handle);
        return entry.empty() ? nullptr : entry.mapped();
    }

    std::map<void*, std::shared_ptr<T>> All()
    {
        const std::lock_guard lock(mutex_);
        return objects_;
    }

private:
    std::mutex mutex_;
    uintptr_t serial_ = 0;
    std::map<void*, std::shared_ptr<T>> objects_;
};

}  // namespace opsim
