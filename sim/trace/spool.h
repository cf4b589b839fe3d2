// Steps on their way through a file, so that no trace is ever whole in memory.
//
// A kernel is made of loops. So each word of a record is expected to change as it did at the same site two steps ago,
// which suits both a steady stride and two buffers that take turns. A step that is as expected takes one or two bytes.
#pragma once

#include <atomic>
#include <cstring>
#include <vector>

#include "trace/records.h"

namespace opsim {

// A file in which each block has a chain of chunks. Each chunk can be read without the others.
class Spool {
public:
    static constexpr uint64_t kNoChunk = UINT64_MAX;

    explicit Spool(int file);
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    ~Spool();

    // Returns the place of the new chunk.
    uint64_t Append(uint64_t previous, const uint8_t* bytes, uint64_t count);
    // The errno of a write that failed, or 0.
    int error() const { return error_; }

private:
    void WriteAt(uint64_t place, const void* bytes, uint64_t count);

    int file_;
    std::atomic<uint64_t> end_{0};
    std::atomic<int> error_{0};
};

template <typename Record>
struct History {
    static constexpr size_t kWords = sizeof(Record) / sizeof(uint64_t);

    const Record& last() const { return *reinterpret_cast<const Record*>(words); }

    uint64_t words[kWords] = {};
    uint64_t changes[2][kWords] = {};  // at the site's even and odd steps
};

struct SiteHistory {
    History<Step> step;
    std::vector<History<Touch>> touches;
    bool odd = false;
};

class StepWriter {
public:
    explicit StepWriter(Spool& spool) : spool_(spool) {}

    void Write(const Step& step, const Touch* touches);
    // Returns the place of the first chunk.
    uint64_t Finish();

private:
    void Flush();

    Spool& spool_;
    std::vector<SiteHistory> sites_;
    std::vector<uint8_t> chunk_;
    size_t filled_ = 0;
    uint64_t first_ = Spool::kNoChunk;
    uint64_t last_ = Spool::kNoChunk;
};

class StepReader {
public:
    StepReader(int file, uint64_t firstChunk) : file_(file), nextChunk_(firstChunk) {}

    // False past the last step.
    bool Next();

    // Valid until the next step.
    const Step& step() const { return current_->step.last(); }
    const Touch& touch(uint32_t index) const { return current_->touches[index].last(); }

private:
    bool Load();

    int file_;
    uint64_t nextChunk_;
    std::vector<uint8_t> chunk_;
    const uint8_t* at_ = nullptr;
    const uint8_t* end_ = nullptr;
    std::vector<SiteHistory> sites_;
    SiteHistory* current_ = nullptr;
};

}  // namespace opsim
