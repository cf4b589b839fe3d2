// A step is written as twice its site, plus one if it is not as expected. In that case each of its records follows, as
// a byte that tells which words differ, and by how much each does.
#include "trace/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>

namespace opsim {
namespace {

constexpr size_t kChunkBytes = 16 << 10;
constexpr size_t kMostNumberBytes = 10;
constexpr size_t kMostRecordBytes = 1 + History<Touch>::kWords * kMostNumberBytes;

struct ChunkHeader {
    uint64_t next;
    uint64_t bytes;
};

void PutNumber(uint64_t number, uint8_t*& to)
{
    for (; number >= 0x80; number >>= 7) {
        *to++ = static_cast<uint8_t>(number | 0x80);
    }
    *to++ = static_cast<uint8_t>(number);
}

inline uint64_t TakeNumber(const uint8_t*& from)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        number |= uint64_t{*from & 0x7FU} << shift;
        if (*from++ < 0x80) {
            return number;
        }
    }
}

// Returns whether the record was not as expected.
template <typename Record>
inline bool PutRecord(const Record& record, History<Record>& history, bool odd, uint8_t*& to)
{
    uint64_t words[History<Record>::kWords];
    std::memcpy(words, &record, sizeof(record));
    uint8_t* const mask = to++;
    uint8_t differing = 0;
#pragma GCC unroll 8
    for (size_t index = 0; index < History<Record>::kWords; ++index) {
        const uint64_t change = words[index] - history.words[index];
        if (const uint64_t error = change - history.changes[odd][index]) {
            differing |= 1 << index;
            PutNumber(error << 1 ^ (0 - (error >> 63)), to);  // short for either sign
            history.changes[odd][index] = change;
        }
        history.words[index] = words[index];
    }
    *mask = differing;
    return differing != 0;
}

template <typename Record>
inline void TakeRecord(History<Record>& history, bool odd, bool surprising, const uint8_t*& from)
{
    for (uint32_t differing = surprising ? *from++ : 0; differing != 0; differing &= differing - 1) {
        const uint64_t number = TakeNumber(from);
        history.changes[odd][__builtin_ctz(differing)] += number >> 1 ^ (0 - (number & 1));
    }
#pragma GCC unroll 8
    for (size_t index = 0; index < History<Record>::kWords; ++index) {
        history.words[index] += history.changes[odd][index];
    }
}

template <typename Item>
inline void GrowTo(std::vector<Item>& items, size_t count)
{
    if (items.size() < count) {
        items.resize(count);
    }
}

}  // namespace

// A copy of the descriptor, since a launch may outlast the tracing that it began in.
Spool::Spool(int file) : file_(fcntl(file, F_DUPFD_CLOEXEC, 0)) {}

Spool::~Spool() { close(file_); }

uint64_t Spool::Append(uint64_t previous, const uint8_t* bytes, uint64_t count)
{
    const ChunkHeader header = {kNoChunk, count};
    const uint64_t place = end_.fetch_add(sizeof(header) + count);
    WriteAt(place, &header, sizeof(header));
    WriteAt(place + sizeof(header), bytes, count);
    if (previous != kNoChunk) {
        WriteAt(previous + offsetof(ChunkHeader, next), &place, sizeof(place));
    }
    return place;
}

void Spool::WriteAt(uint64_t place, const void* bytes, uint64_t count)
{
    const ssize_t written = pwrite(file_, bytes, count, static_cast<off_t>(place));
    if (written != static_cast<ssize_t>(count)) {
        error_ = written < 0 ? errno : ENOSPC;
    }
}

void StepWriter::Write(const Step& step, const Touch* touches)
{
    GrowTo(sites_, step.site + 1);
    SiteHistory& site = sites_[step.site];
    GrowTo(site.touches, step.touches);
    GrowTo(chunk_, filled_ + kMostNumberBytes + (1 + step.touches) * kMostRecordBytes);
    uint8_t* const start = chunk_.data() + filled_;
    uint8_t* records = start;
    PutNumber(uint64_t{step.site} << 1, records);
    uint8_t* end = records;
    site.odd = !site.odd;
    bool surprising = PutRecord(step, site.step, site.odd, end);
    for (uint32_t index = 0; index < step.touches; ++index) {
        surprising |= PutRecord(touches[index], site.touches[index], site.odd, end);
    }
    *start |= surprising;
    filled_ = (surprising ? end : records) - chunk_.data();
    if (filled_ >= kChunkBytes) {
        Flush();
    }
}

uint64_t StepWriter::Finish()
{
    if (filled_ > 0) {
        Flush();
    }
    return first_;
}

void StepWriter::Flush()
{
    last_ = spool_.Append(last_, chunk_.data(), filled_);
    first_ = first_ == Spool::kNoChunk ? last_ : first_;
    filled_ = 0;
    sites_.clear();
}

bool StepReader::Next()
{
    if (at_ == end_ && !Load()) {
        return false;
    }
    const uint8_t* from = at_;
    const uint64_t head = TakeNumber(from);
    GrowTo(sites_, head / 2 + 1);
    SiteHistory& site = sites_[head / 2];
    const bool odd = site.odd = !site.odd;
    TakeRecord(site.step, odd, head % 2, from);
    const uint32_t touches = site.step.last().touches;
    GrowTo(site.touches, touches);
    for (uint32_t index = 0; index < touches; ++index) {
        TakeRecord(site.touches[index], odd, head % 2, from);
    }
    current_ = &site;
    at_ = from;
    return true;
}

bool StepReader::Load()
{
    const auto read = [this](void* to, uint64_t count, uint64_t place) {
        return pread(file_, to, count, static_cast<off_t>(place)) == static_cast<ssize_t>(count);
    };
    ChunkHeader header;
    if (nextChunk_ == Spool::kNoChunk || !read(&header, sizeof(header), nextChunk_)) {
        return false;
    }
    sites_.clear();
    chunk_.resize(header.bytes);
    if (!read(chunk_.data(), header.bytes, nextChunk_ + sizeof(header))) {
        return false;
    }
    at_ = chunk_.data();
    end_ = at_ + header.bytes;
    nextChunk_ = header.next;
    return true;
}

// What scripts/opsmath/trace.py reads a block through.
struct BatchReader {
    StepReader reader;
    std::vector<Step> steps = {};
    std::vector<Touch> touches = {};
};

}  // namespace opsim

extern "C" {

opsim::BatchReader* opsim_trace_open(int file, uint64_t firstChunk)
{
    return new opsim::BatchReader{opsim::StepReader(file, firstChunk)};
}

void opsim_trace_close(opsim::BatchReader* batch) { delete batch; }

// Goes on by `count` steps. `tables` gets the address and the bytes of those steps, and then of their touches, which
// stay valid until the next call.
void opsim_trace_read(opsim::BatchReader* batch, uint64_t count, bool onlyMeetings, uint64_t* tables)
{
    auto& [reader, steps, touches] = *batch;
    steps.clear();
    touches.clear();
    for (; count > 0 && reader.Next(); --count) {
        if (onlyMeetings && !JoinsCores(reader.step().kind)) {
            continue;
        }
        for (uint32_t index = 0; index < reader.step().touches; ++index) {
            touches.emplace_back(reader.touch(index)).step = static_cast<uint32_t>(steps.size());
        }
        steps.push_back(reader.step());
    }
    tables[0] = reinterpret_cast<uint64_t>(steps.data());
    tables[1] = steps.size() * sizeof(opsim::Step);
    tables[2] = reinterpret_cast<uint64_t>(touches.data());
    tables[3] = touches.size() * sizeof(opsim::Touch);
}
}
