// A list that is refilled for each instruction. Unlike a vector's, its growth stays out of the code that fills it.
#pragma once

#include <cstddef>
#include <vector>

namespace opsim {

template <typename T>
class ReusedList {
public:
    ReusedList() = default;
    ReusedList(const ReusedList&) = delete;
    ReusedList& operator=(const ReusedList&) = delete;

    // The new item holds whatever was there before.
    T& Add()
    {
        if (end_ == limit_) {
            Grow();
        }
        return *end_++;
    }
    void clear() { end_ = storage_.data(); }
    void Free()
    {
        storage_ = std::vector<T>();
        end_ = limit_ = nullptr;
    }

    T* begin() { return storage_.data(); }
    T* end() { return end_; }
    const T* begin() const { return storage_.data(); }
    const T* end() const { return end_; }
    const T* data() const { return begin(); }
    const T& front() const { return *begin(); }
    T& back() { return end_[-1]; }
    size_t size() const { return end() - begin(); }
    bool empty() const { return end() == begin(); }

private:
    __attribute__((noinline, cold)) void Grow()
    {
        const size_t count = size();
        storage_.resize(2 * count + 8);
        end_ = storage_.data() + count;
        limit_ = storage_.data() + storage_.size();
    }

    std::vector<T> storage_;
    T* end_ = nullptr;
    T* limit_ = nullptr;
};

}  // namespace opsim
