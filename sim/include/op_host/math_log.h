// Lists in messages: "a, b and c".
#pragma once

#include <array>
#include <tuple>

#include "log/log.h"

namespace Ops::Math {

enum class ItemConj { AND, OR };

template <ItemConj kConjunction, typename... Items>
std::string Join(const Items&... items)
{
    std::string text;
    size_t left = sizeof...(Items);
    const auto append = [&](const auto& item) {
        if constexpr (std::is_same_v<decltype(item), const ge::DataType&>) {
            text += Base::ToString(item);
        } else {
            text += opsim::LogText(item);
        }
        --left;
        text += left > 1 ? ", " : left == 0 ? "" : kConjunction == ItemConj::AND ? " and " : " or ";
    };
    (append(items), ...);
    return text;
}

template <typename... Items>
std::string Join(const Items&... items)
{
    return Join<ItemConj::AND>(items...);
}

template <ItemConj kConjunction, typename T, size_t kCount>
std::string JoinArray(const std::array<T, kCount>& items)
{
    return std::apply([](const auto&... each) { return Join<kConjunction>(each...); }, items);
}

}  // namespace Ops::Math

#define CHECK_RET_SUCC(call)                                                     \
    do {                                                                         \
        if (const auto opsimStatus = (call); opsimStatus != ge::GRAPH_SUCCESS) { \
            return opsimStatus;                                                  \
        }                                                                        \
    } while (0)
