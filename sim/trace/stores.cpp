// Finds the store that left one element of a tensor or, if none did, the nearest. scripts/opsmath/verify/stores.py asks
// for this in a call of its own, once a result is known to be wrong.
#include <execinfo.h>

#include <cinttypes>
#include <cstring>
#include <deque>
#include <map>
#include <unordered_map>

#include "checks/ranges.h"
#include "core/core.h"
#include "core/debugger.h"
#include "core/text.h"

// Its texts must live until the search ends.
struct StoreSearch {
    const char* operatorType;  // with `name`, says which region is meant
    const char* name;
    const uint8_t* base;  // if not null, says so instead, with `bytes`
    uint64_t bytes;
    uint64_t elements;
    uint64_t index;
    uint64_t stopAt;  // the serial number of the access at which to stop a debugger, or 0
    const char* why;
};

namespace opsim {
namespace {

constexpr int kMostFrames = 64;

using Stack = std::vector<void*>;                                     // return addresses, the innermost first
using Counts = std::map<std::pair<std::string, uint32_t>, uint64_t>;  // of one core's stores, by file and line

struct Store {
    uint64_t distance;  // from the element: 0 for none, and less before it than after it
    uint64_t serial;    // among all accesses to the tensor
    std::string core;   // its name
    const char* name;
    CallSite at;
    std::vector<Stack> computations;  // of a schedule: the distinct vector instructions before it, the latest last
    bool isAtomic;
    uint64_t ordinal;       // among the stores of its core and line,
    const uint64_t* total;  // of which there are so many
    Range elements;
    uint32_t pieces;
};

struct Progress {
    StoreSearch search;
    bool sawTensor = false;
    uint64_t accesses = 0;
    uint64_t hits = 0;
    std::optional<Store> nearest = {};
    std::deque<Counts> counts = {};
};

std::optional<Progress> progress;

class StoreWatcher : public CoreObserver {
public:
    StoreWatcher(const Core& core, Range tensor)
        : name_(core.launch().NameOfCore(core.number())),
          tensor_(tensor),
          width_((tensor.end - tensor.begin) / progress->search.elements),
          counts_(progress->counts.emplace_back())
    {
    }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        NoteCallers(instruction);
        for (const Access& access : footprint.accesses) {
            if (!ReachesTensor(access)) {
                continue;
            }
            const uint64_t serial = ++progress->accesses;
            Site& site = SiteOf(instruction.at);
            if (access.kind == AccessKind::Read) {
                site.lastRead = serial;
            } else {
                // The store of `*p += 1` is shown only later, so the place to stop for it is its read.
                NoteStore(instruction, footprint, access, site.lastRead != 0 ? site.lastRead : serial);
            }
            if (serial == progress->search.stopAt) {
                StopInDebugger(progress->search.why);
            }
        }
    }
    Range QuietAround(const Footprint& footprint, Range window) const override
    {
        return ReachesTensor(footprint.accesses.front()) ? Range{} : window;
    }
    void OnSync(const SyncEvent&) override {}
    bool WatchesFlags() const override { return false; }

private:
    struct Site {
        bool isShared;
        uint64_t* stores;
        uint64_t lastRead;  // its serial number
    };

    Site& SiteOf(CallSite call)
    {
        auto [entry, isNew] = sites_.try_emplace(call.returnAddress);
        if (isNew) {
            const SourceLine line = call;
            entry->second = {std::strstr(line.file, "common/inc/") != nullptr, &counts_[{line.file, line.line}], 0};
        }
        return entry->second;
    }

    // Which of them is the operator's formula takes the compiler's record of inlining, so Python decides that.
    void NoteCallers(const Instruction& instruction)
    {
        usesSchedule_ |= SiteOf(instruction.at).isShared;
        if (usesSchedule_ && instruction.operation->unit == Unit::Vector) {
            Stack stack(kMostFrames);
            stack.resize(backtrace(stack.data(), kMostFrames));
            stack.erase(stack.begin(), std::find(stack.begin(), stack.end(), instruction.at.returnAddress));
            computations_.erase(std::remove(computations_.begin(), computations_.end(), stack), computations_.end());
            computations_.push_back(std::move(stack));
        }
    }

    bool ReachesTensor(const Access& access) const
    {
        return access.operand.address.space == Space::Global && Meet(Common(access.hull, access.extent), tensor_);
    }

    Range ElementsIn(Range bytes) const
    {
        return {(bytes.begin - tensor_.begin) / width_, (bytes.end - tensor_.begin + width_ - 1) / width_};
    }

    void NoteStore(const Instruction& instruction, const Footprint& footprint, const Access& access, uint64_t serial)
    {
        const Range window = Common(access.extent, tensor_);
        const uint64_t index = progress->search.index;
        uint64_t distance = UINT64_MAX;
        uint32_t pieces = 0;
        for (const Range& range : footprint.RangesOf(access)) {
            if (Meet(range, window)) {
                const auto [begin, end] = ElementsIn(Common(range, window));
                distance = Min(distance, index < begin ? 2 * (begin - index) : index < end ? 0 : 2 * (index - end) + 1);
                ++pieces;
            }
        }
        const Site& site = SiteOf(instruction.at);
        const Store store = {distance,
                             serial,
                             name_,
                             instruction.operation->name,
                             instruction.at,
                             site.isShared ? computations_ : std::vector<Stack>(),
                             access.kind == AccessKind::Atomic,
                             ++*site.stores,
                             site.stores,
                             ElementsIn(Common(access.hull, window)),
                             pieces};
        progress->hits += distance == 0;
        if (pieces > 0 && (!progress->nearest || distance <= progress->nearest->distance)) {
            progress->nearest = store;
        }
    }

    const std::string name_;
    const Range tensor_;
    const uint64_t width_;  // of the kernel's elements, which the caller's may have been cast from
    Counts& counts_;
    std::unordered_map<const void*, Site> sites_;
    bool usesSchedule_ = false;
    std::vector<Stack> computations_;
};

class Stores : public LaunchObserver {
public:
    explicit Stores(Range tensor) : tensor_(tensor) {}
    std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<StoreWatcher>(core, tensor_); }
    bool NeedsOneThread() const override { return true; }  // so that the stores have one order

private:
    const Range tensor_;
};

std::unique_ptr<LaunchObserver> WatchStores(const Launch& launch, const Chip&)
{
    if (!progress) {
        return nullptr;
    }
    const StoreSearch& search = progress->search;
    // From the back, since an output may have the name of an input.
    const auto tensor = std::find_if(launch.regions.rbegin(), launch.regions.rend(), [&](const Region& region) {
        return (region.role == Region::Role::Output || region.role == Region::Role::Input) && region.bytes > 0 &&
               region.bytes % search.elements == 0 &&
               (search.base != nullptr ? region.base == search.base && region.bytes == search.bytes
                                       : launch.operatorType == search.operatorType && region.name == search.name);
    });
    if (tensor == launch.regions.rend()) {
        return nullptr;
    }
    progress->sawTensor = true;
    return std::make_unique<Stores>(ExtentOf(*tensor));
}

const ObserverRegistration kRegistration{kStoppingRank, &WatchStores};

// Of each, the calls in the kernel's library, as [address, file, line].
std::string JsonOf(const std::vector<Stack>& stacks, const std::string& library)
{
    std::string json;
    for (const Stack& stack : stacks) {
        std::string calls;
        for (const void* frame : stack) {
            if (const auto [file, address] = PlaceInLibrary({frame}); file == library) {
                const SourceLine line = CallSite{frame};
                calls += Format(",[%" PRIu64 ",%s,%u]", address, JsonString(line.file).c_str(), line.line);
            }
        }
        json += ",[" + calls.erase(0, 1) + "]";
    }
    return "[" + json.erase(0, 1) + "]";
}

std::string JsonOf(const Store& store)
{
    const SourceLine line = store.at;
    const std::string library = PlaceInLibrary(store.at).first;
    return Format(R"({"serial":%)" PRIu64 R"(,"core":%s,"name":%s,"file":%s,"line":%u,"atomic":%s,"ordinal":%)" PRIu64
                  R"(,"total":%)" PRIu64 R"(,"first":%)" PRIu64 R"(,"last":%)" PRIu64 R"(,"pieces":%u,"hits":%)" PRIu64
                  R"(,"library":%s,"computations":%s})",
                  store.serial, JsonString(store.core).c_str(), JsonString(store.name).c_str(),
                  JsonString(line.file).c_str(), line.line, store.isAtomic ? "true" : "false", store.ordinal,
                  *store.total, store.elements.begin, store.elements.end - 1, store.pieces, progress->hits,
                  JsonString(library).c_str(), JsonOf(store.computations, library).c_str());
}

}  // namespace
}  // namespace opsim

extern "C" void opsim_begin_store_search(const StoreSearch* search) { opsim::progress = opsim::Progress{*search}; }

// JSON, valid until the next call.
extern "C" const char* opsim_end_store_search()
{
    using opsim::progress;
    static std::string json;
    json = opsim::Format(R"({"seen":%s,"store":%s})", progress->sawTensor ? "true" : "false",
                         progress->nearest ? opsim::JsonOf(*progress->nearest).c_str() : "null");
    progress.reset();
    return json.c_str();
}
