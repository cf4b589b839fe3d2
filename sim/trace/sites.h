// Numbers for the places in a kernel from which its steps come.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "core/monitor.h"
#include "core/source_line.h"

namespace opsim {

// Of one launch. A line that the compiler has inlined twice is two sites, since it has two callers.
class SiteTable {
public:
    // `code` is the return address of the call, where there is one.
    uint32_t NumberOf(const char* name, SourceLine at, const void* code);
    // A list of [name, file, line, library, offset in the library].
    std::string Json() const { return "[" + json_ + "]"; }

private:
    Monitor monitor_;
    std::map<std::tuple<const char*, const char*, uint32_t, const void*>, uint32_t> numbers_;
    std::string json_;
};

// One core's quick way to those numbers.
class SiteCache {
public:
    explicit SiteCache(SiteTable& table) : table_(table) {}

    uint32_t NumberOf(const char* name, CallSite call)
    {
        const auto place = reinterpret_cast<uintptr_t>(call.returnAddress);
        return Find({name, place, 0}, [&] { return table_.NumberOf(name, call, call.returnAddress); });
    }
    uint32_t NumberOf(const char* name, SourceLine at)
    {
        const auto file = reinterpret_cast<uintptr_t>(at.file);
        return Find({name, file, at.line}, [&] { return table_.NumberOf(name, at, nullptr); });
    }

private:
    using Key = std::tuple<const char*, uintptr_t, uint32_t>;
    static constexpr int kSlotBits = 10;

    template <typename Ask>
    uint32_t Find(const Key& key, Ask ask)
    {
        const auto& [name, place, line] = key;
        const uint64_t hash = (reinterpret_cast<uintptr_t>(name) * 31 + place + line) * 0x9E3779B97F4A7C15U;
        const std::pair<const Key, uint32_t>*& recent = recent_[hash >> (64 - kSlotBits)];
        if (recent == nullptr || recent->first != key) {
            const auto known = known_.find(key);
            recent = &*(known != known_.end() ? known : known_.emplace(key, ask()).first);
        }
        return recent->second;
    }

    SiteTable& table_;
    std::map<Key, uint32_t> known_;
    const std::pair<const Key, uint32_t>* recent_[1 << kSlotBits] = {};
};

}  // namespace opsim
