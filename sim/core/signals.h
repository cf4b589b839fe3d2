// The signals by which the cores of a launch wait for each other.
//
// When a round is over, each signal that all its senders have sent is put into a box, or into one for each receiver.
// A waiting core takes the oldest from its box.
#pragma once

#include <map>

#include "core/mailbox.h"
#include "core/observer.h"

namespace opsim {

enum class Channel : uint64_t { Hardware, Software, Flag, BlockFlag, NextBlock, Group, CubeGroup, Letters, OneCore };

// The number of a box, or the id of a signal. `place` has 28 bits.
constexpr uint64_t KeyOf(Channel channel, uint32_t place, uint32_t index = 0)
{
    return static_cast<uint64_t>(channel) << 60 | uint64_t{place & 0xFFFFFFF} << 32 | index;
}

// The same cores of each of several blocks.
struct CoreSet {
    static CoreSet Only(uint32_t core) { return {core, 1}; }
    static CoreSet VectorsOf(const BlockShape& shape, uint32_t block, uint32_t blocks = 1)
    {
        return {shape.VectorOf(block, 0), shape.vectors * blocks, shape.vectors, shape.Cores()};
    }
    static CoreSet CubesOf(const BlockShape& shape, uint32_t block, uint32_t blocks = 1)
    {
        return {shape.CubeOf(block), shape.cubes * blocks, 1, shape.Cores()};
    }

    uint32_t operator[](uint32_t index) const { return first + index / perBlock * stride + index % perBlock; }
    bool Has(uint32_t core) const
    {
        const uint32_t within = (core - first) % stride;
        return core >= first && within < perBlock && (core - first) / stride * perBlock + within < size;
    }

    uint32_t first = 0;
    uint32_t size = 0;
    uint32_t perBlock = 1;
    uint32_t stride = 1;
};

struct Sending {
    CoreSignal signal;
    uint64_t box;
    CallSite at;
    // Of a flag. Each receiver has a box of its own, whose number is `box` plus its own.
    CoreSet senders = {};
    CoreSet receivers = {};
    Letter letter = {};  // every signal has its sender
};

struct Rendezvous {
    const char* call;  // "SyncAll"
    uint64_t box;
    bool consumes;                          // the signal, so that it releases no other wait
    CoreSet awaited = {};                   // if it is known who must send it
    std::optional<uint64_t> otherBox = {};  // serves while `box` is empty
    bool mayGoUnanswered = false;           // it then ends once no core can go on otherwise
    std::optional<Sending> answer = {};
};

class Signals {
public:
    explicit Signals(const Launch& launch) : launch_(launch) {}

    void Send(Sending sending) { sent_.push_back(std::move(sending)); }

    // When a round is over.
    void Deliver();
    bool Answer(Rendezvous& wait);

    // When the launch is. `waiting` are all the cores that have not ended.
    std::string ExplainDeadlock(const RunningCore& core, const std::vector<RunningCore*>& waiting) const;
    void ReportFlagsLeftSet(LaunchReport& report) const;

private:
    // A signal that not all have sent yet.
    struct Gathering {
        Sending first;
        std::vector<uint32_t> came;
    };

    void Put(Sending sending);
    std::string ExplainFlag(const RunningCore& core, const std::vector<RunningCore*>& waiting) const;
    std::string NameStrayFlag(const RunningCore& core) const;

    const Launch& launch_;
    std::vector<Sending> sent_;  // in this round
    std::map<uint64_t, Gathering> gatherings_;
    std::multimap<uint64_t, Sending> boxes_;
};

// On a core's fiber. Both tell the observers.
void SendSignal(RunningCore& core, Pipe after, Sending sending);
std::optional<Letter> ReceiveSignal(RunningCore& core, Pipe held, Rendezvous wait, CallSite at);

// A signal that this core alone sends, to one other.
CoreSignal OwnSignal(RunningCore& core, const char* call);

// Ends a core that is about to wait for other blocks, if those cannot all run at once.
void RequireAllBlocksAtOnce(RunningCore& core, const char* call, CallSite at);

// Warns of a kernel that uses the flags of the hardware SyncAll by hand as well.
void ReserveFlagsOfSyncAll(RunningCore& core, CallSite at);

}  // namespace opsim
