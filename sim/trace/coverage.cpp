// The hooks of -fsanitize-coverage, under the names that opsim/coverage_hooks.h gives them, and the edges that ran.
#include "trace/coverage.h"

#include <atomic>
#include <cstring>
#include <memory>
#include <string_view>

#include "core/source_line.h"

namespace opsim {
namespace {

// Takes no lock, since a core that crashes never returns from where it was.
class EdgeSet {
public:
    // Nearly every edge is known, and a table that fits the host's first cache says so.
    void Add(Edge edge)
    {
        const uint64_t key = Mixed(edge.from, edge.to) | 1;
        if (RecentSlot(key).load(std::memory_order_relaxed) != key) {
            Insert(edge, key);
        }
    }

    __attribute__((noinline)) void Insert(Edge edge, uint64_t key)
    {
        RecentSlot(key).store(key, std::memory_order_relaxed);
        for (uint64_t slot = key >> 1;; ++slot) {
            std::atomic<uint64_t>& held = keys_[slot % kSlots];
            uint64_t seen = held.load(std::memory_order_relaxed);
            if (seen == key || (seen == 0 && count_ >= kMaxEdges)) {
                return;
            }
            if (seen == 0 && held.compare_exchange_strong(seen, key)) {
                edges_[count_++] = edge;
                return;
            }
        }
    }

    uint64_t TakeNew(const Edge** edges)
    {
        *edges = edges_ + taken_;
        const uint64_t fresh = count_ - taken_;
        taken_ = count_;
        if (count_ > kMaxEdges / 2) {
            Forget();
        }
        return fresh;
    }

    void Forget()
    {
        for (std::atomic<uint64_t>& key : keys_) {
            key.store(0, std::memory_order_relaxed);
        }
        for (std::atomic<uint64_t>& key : recent_) {
            key.store(0, std::memory_order_relaxed);
        }
        taken_ = count_ = 0;
    }

private:
    static constexpr uint64_t kSlots = 1 << 18;
    static constexpr uint64_t kMaxEdges = kSlots / 2;
    static constexpr int kRecentBits = 12;

    std::atomic<uint64_t>& RecentSlot(uint64_t key) { return recent_[key >> (64 - kRecentBits)]; }

    std::atomic<uint64_t> recent_[1 << kRecentBits];
    std::atomic<uint64_t> keys_[kSlots];
    Edge edges_[kSlots];
    std::atomic<uint64_t> count_;
    uint64_t taken_;
};

EdgeSet covered;
CourseWatcher* currentWatcher = nullptr;

// The last block at each depth of the stack, so that an edge leads across the calls that its first block makes.
constexpr size_t kDepths = 4096;
constexpr size_t kStackAlignment = 16;
thread_local uint64_t* lastBlocks = nullptr;

__attribute__((noinline)) uint64_t* MakeLastBlocks()
{
    thread_local const auto owned = std::make_unique<uint64_t[]>(kDepths);
    return lastBlocks = owned.get();
}

inline void Compared(const void* site, int64_t left, int64_t right, Comparison::Kind kind)
{
    if (currentWatcher != nullptr) {
        currentWatcher->OnComparison({reinterpret_cast<uint64_t>(site), left, right, kind});
    }
}

int64_t BitsOf(double value)
{
    int64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    return bits;
}

}  // namespace

void WatchCourse(CourseWatcher* watcher)
{
    currentWatcher = watcher;
    if (watcher != nullptr && lastBlocks != nullptr) {
        std::memset(lastBlocks, 0, kDepths * sizeof(*lastBlocks));
    }
}

// cmake/sim.cmake gives the files of an operator relative paths, and all others one of these beginnings.
Author AuthorOf(uint64_t site)
{
    const std::string_view file = SourceLine(CallSite{reinterpret_cast<const void*>(site)}).file;
    if (file.find("/bits/stl_algobase.h") != file.npos) {
        return Author::MinOrMax;
    }
    for (const std::string_view foreign : {"/", "simulator/", "precompiled/", "build/"}) {
        if (file.substr(0, foreign.size()) == foreign) {
            return Author::Other;
        }
    }
    return Author::Operator;
}

}  // namespace opsim

using Kind = opsim::Comparison::Kind;

extern "C" {

void opsim_trace_pc()
{
    uint64_t* lastBlocks = opsim::lastBlocks != nullptr ? opsim::lastBlocks : opsim::MakeLastBlocks();
    const auto depth = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) / opsim::kStackAlignment;
    uint64_t& last = lastBlocks[depth % opsim::kDepths];
    const opsim::Edge edge = {last, reinterpret_cast<uint64_t>(__builtin_return_address(0))};
    last = edge.to;
    if (opsim::currentWatcher != nullptr) {
        opsim::currentWatcher->OnEdge(edge);
    } else {
        opsim::covered.Add(edge);
    }
}

#define OPSIM_COMPARISON_HOOKS(bytes, Number)                                          \
    void opsim_trace_cmp##bytes(Number left, Number right)                             \
    {                                                                                  \
        opsim::Compared(__builtin_return_address(0), left, right, Kind::Integers);     \
    }                                                                                  \
    void opsim_trace_const_cmp##bytes(Number left, Number right)                       \
    {                                                                                  \
        opsim::Compared(__builtin_return_address(0), left, right, Kind::WithConstant); \
    }
OPSIM_COMPARISON_HOOKS(1, uint8_t)
OPSIM_COMPARISON_HOOKS(2, uint16_t)
OPSIM_COMPARISON_HOOKS(4, int32_t)
OPSIM_COMPARISON_HOOKS(8, int64_t)

void opsim_trace_cmpf(float left, float right)
{
    opsim::Compared(__builtin_return_address(0), opsim::BitsOf(left), opsim::BitsOf(right), Kind::Floats);
}

void opsim_trace_cmpd(double left, double right)
{
    opsim::Compared(__builtin_return_address(0), opsim::BitsOf(left), opsim::BitsOf(right), Kind::Floats);
}

// `cases` holds their number, their width, and then their values.
void opsim_trace_switch(int64_t value, const int64_t* cases)
{
    for (int64_t index = 0; opsim::currentWatcher != nullptr && index < cases[0]; ++index) {
        opsim::Compared(__builtin_return_address(0), cases[2 + index], value, Kind::WithConstant);
    }
}

// The edges that have run for the first time since the last call. They stay valid until operator code runs again.
uint64_t opsim_take_edges(const opsim::Edge** edges) { return opsim::covered.TakeNew(edges); }

// From now on, every edge is new again.
void opsim_forget_edges() { opsim::covered.Forget(); }
}
