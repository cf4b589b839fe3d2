// What instrumented operator code tells of its course: each step from block to block, and each comparison.
#pragma once

#include <cstdint>

namespace opsim {

// Both are return addresses of the hook that begins a block. At a function's first block, `from` is left over from
// an earlier function, or is 0.
struct Edge {
    uint64_t from;
    uint64_t to;
};

struct Comparison {
    enum class Kind : uint8_t { Integers, WithConstant, Floats };  // the constant is `left`; floats are a double's bits

    uint64_t site;
    int64_t left;
    int64_t right;
    Kind kind;
};

class CourseWatcher {
public:
    virtual void OnEdge(Edge edge) = 0;
    virtual void OnComparison(const Comparison& comparison) = 0;

protected:
    ~CourseWatcher() = default;
};

// While there is a watcher, it alone is told, and nothing counts as covered. No operator code may be running.
void WatchCourse(CourseWatcher* watcher);

enum class Author : uint8_t { Operator, MinOrMax, Other };
// Whose source the code at this return address is from. Slow.
Author AuthorOf(uint64_t site);

constexpr uint64_t Mixed(uint64_t first, uint64_t second)
{
    const uint64_t sum = (first * 0x9E3779B97F4A7C15U + second) * 0xD6E8FEB86659FD93U;
    return sum ^ sum >> 32;
}

}  // namespace opsim
