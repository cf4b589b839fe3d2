// The plain C++ that a core has run since the trace last asked, by source line.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/source_line.h"
#include "trace/function_tracer.h"

namespace opsim {

class ScalarTally {
public:
    enum class Kind : uint32_t { Operations, Divisions };
    // Fewer operations than this are not worth a step of their own.
    static constexpr uint64_t kMany = 16;

    void Count(const void* block);
    bool IsMuch() const { return total_ >= kMany; }

    // Calls add(line, kind, count), and starts afresh. The lines with few operations go together, under
    // the one that is owed most, so that over many calls each line gets its own share.
    template <typename Add>
    void Take(Add add)
    {
        Line* chosen = nullptr;
        uint64_t few = 0;
        for (Line* line : pending_) {
            if (line->operations >= kMany) {
                add(line->at, Kind::Operations, line->operations);
            } else if (line->operations > 0) {
                few += line->operations;
                line->owed += static_cast<int64_t>(line->operations);
                chosen = chosen != nullptr && chosen->owed >= line->owed ? chosen : line;
            }
            if (line->divisions > 0) {
                add(line->at, Kind::Divisions, line->divisions);
            }
        }
        if (chosen != nullptr) {
            chosen->owed -= static_cast<int64_t>(few);
            add(chosen->at, Kind::Operations, few);
        }
        Clear();
    }
    void Clear();

    int libraryDepth = 0;  // see LibraryWork
    FunctionTracer* tracer = nullptr;
    std::unique_ptr<FunctionMeter> meter;  // while a function runs on the vector unit

private:
    struct Line {
        SourceLine at;
        uint64_t operations;
        uint64_t divisions;
        int64_t owed;  // operations that it has run, less those that went under it
    };
    struct Share {
        Line* line;
        uint32_t operations;
        uint32_t divisions;
    };

    std::vector<Share> SharesOf(const void* block);

    std::unordered_map<const void*, std::vector<Share>> blocks_;
    std::unordered_map<const char*, std::unordered_map<uint32_t, Line>> lines_;
    std::vector<Line*> pending_;  // in the order in which they first ran
    uint64_t total_ = 0;
};

}  // namespace opsim
