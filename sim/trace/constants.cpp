// The constants that a kernel compares with, learned by watching it on several calls.
#include <set>
#include <unordered_map>
#include <vector>

#include "core/current_core.h"
#include "core/monitor.h"
#include "trace/coverage.h"

namespace opsim {
namespace {

// An operand that keeps one value while the other takes so many is a constant.
constexpr size_t kManyValues = 3;

// A helper such as min(a, b) is told apart by the block that called it, which is the one before its own.
thread_local uint64_t ownBlocks[2];

class ConstantWatcher final : public CourseWatcher {
public:
    uint64_t blocks = 0;  // of kernel code, that have been entered

    void OnEdge(Edge edge) override
    {
        const Locked locked(monitor_);
        blocks += CoreOnThisThread() != nullptr;
        if (AuthorAt(edge.to) == Author::Operator) {
            ownBlocks[1] = ownBlocks[0];
            ownBlocks[0] = edge.to;
        }
    }

    void OnComparison(const Comparison& comparison) override
    {
        if (CoreOnThisThread() == nullptr) {
            return;
        }
        const Locked locked(monitor_);
        const Author author = AuthorAt(comparison.site);
        if (author == Author::Operator && comparison.kind == Comparison::Kind::WithConstant) {
            stated_.insert(comparison.left);
        } else if (author != Author::Other) {
            Operands& seen = operands_[Mixed(comparison.site, ownBlocks[author == Author::Operator ? 1 : 0])];
            seen.floats = comparison.kind == Comparison::Kind::Floats;
            for (const int side : {0, 1}) {
                if (seen.values[side].size() < kManyValues) {
                    seen.values[side].insert(side == 0 ? comparison.left : comparison.right);
                }
            }
        }
    }

    // Those that the compiler knows for constants, and operands that never varied.
    const std::vector<int64_t>& Constants(bool floats)
    {
        std::set<int64_t> found = floats ? std::set<int64_t>() : stated_;
        for (const auto& [site, seen] : operands_) {
            for (const int side : {0, 1}) {
                if (seen.floats == floats && seen.values[side].size() == 1 &&
                    seen.values[1 - side].size() >= (floats ? 1 : kManyValues)) {
                    found.insert(seen.values[side].begin(), seen.values[side].end());
                }
            }
        }
        result_.assign(found.begin(), found.end());
        return result_;
    }

private:
    struct Operands {
        bool floats;
        std::set<int64_t> values[2];
    };

    Author AuthorAt(uint64_t site)
    {
        const auto known = authors_.find(site);
        return known != authors_.end() ? known->second : authors_[site] = AuthorOf(site);
    }

    Monitor monitor_;
    std::unordered_map<uint64_t, Author> authors_;
    std::unordered_map<uint64_t, Operands> operands_;
    std::set<int64_t> stated_;
    std::vector<int64_t> result_;
};

ConstantWatcher* watcher = nullptr;

}  // namespace
}  // namespace opsim

extern "C" {

// Forgets what was seen before.
void opsim_watch_constants()
{
    delete opsim::watcher;
    opsim::watcher = new opsim::ConstantWatcher;
    opsim::WatchCourse(opsim::watcher);
}

uint64_t opsim_blocks_watched() { return opsim::watcher->blocks; }

// Ends the watch. A float comes as the bits of a double. The values stay valid until the next call of either function.
uint64_t opsim_constants_seen(bool floats, const int64_t** values)
{
    opsim::WatchCourse(nullptr);
    const std::vector<int64_t>& constants = opsim::watcher->Constants(floats);
    *values = constants.data();
    return constants.size();
}
}
