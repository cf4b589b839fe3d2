// The vector of opdev's interfaces.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace opsim::opdev {

// Takes a whole byte, which an element of std::vector<bool> does not.
struct Flag {
    Flag(bool value = false) : value(value) {}
    operator bool() const { return value; }
    bool value;
};

template <typename T>
using VectorOf = std::vector<std::conditional_t<std::is_same_v<T, bool>, Flag, T>>;

}  // namespace opsim::opdev

namespace op {

// CANN keeps the first N elements off the heap; here N only tells the types apart.
template <typename T, size_t N = 8>
struct FVector : opsim::opdev::VectorOf<T> {
    using Base = opsim::opdev::VectorOf<T>;
    using Base::Base;

    T* data() { return reinterpret_cast<T*>(Base::data()); }
    const T* data() const { return reinterpret_cast<const T*>(Base::data()); }
};

}  // namespace op
