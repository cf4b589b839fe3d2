// Reading the descriptions of chips, and choosing one.
#include "core/chip.h"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <forward_list>

#include "basic_api/pipe_sync.h"
#include "core/launch.h"
#include "core/monitor.h"
#include "opsim/recent_error.h"

namespace opsim {
namespace {

// The default chip comes first.
constexpr std::string_view kShippedChips[] = {
#include "chips.inc"
};

constexpr std::pair<std::string_view, pipe_t> kApiPipes[] = {
    {"S", PIPE_S},       {"V", PIPE_V},       {"M", PIPE_M},     {"MTE1", PIPE_MTE1},
    {"MTE2", PIPE_MTE2}, {"MTE3", PIPE_MTE3}, {"FIX", PIPE_FIX},
};
static_assert(std::size(kApiPipes) <= kMaxPipes);

std::string_view CutAt(char separator, std::string_view& text)
{
    const std::string_view first = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(first.size() + 1, text.size()));
    return first;
}

// A chip, and the texts that it points to.
class ChipReader {
public:
    explicit ChipReader(std::string_view text) : description(text)
    {
        for (std::string_view lines = description; !lines.empty() && flawedLine.empty();) {
            const std::string_view line = rest_ = CutAt('\n', lines);
            flawedLine = ReadLine(Word()) ? "" : line;
        }
        for (CoreKind* core : {&chip.core, &chip.cube}) {
            core->memories[IndexOf(Space::Global)] = {"GM", 0, chip.globalPaddingBytes};
            core->spaceCount = std::max(core->spaceCount, IndexOf(Space::Global) + 1);
        }
        chip.cube.isCube = true;
    }

    const std::string description;
    Chip chip = {};
    std::string_view flawedLine;

private:
    std::string_view Word() { return CutAt(' ', rest_); }
    const char* Kept(std::string_view text) { return texts_.emplace_front(text).c_str(); }

    bool Read(const char*& text) { return (text = Kept(rest_)) != nullptr; }

    template <typename Number>
    bool Read(Number& number, uint64_t most = UINT64_MAX)
    {
        const std::string_view word = Word();
        return std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc() && number <= most;
    }

    bool Read(DType& dtype)
    {
        const std::string_view word = Word();
        for (uint8_t number = 0; number < kDTypeNumbers; ++number) {
            if (word == NameOf(dtype = DType{number})) {
                return true;
            }
        }
        return false;
    }

    bool Read(DTypeSet& set)
    {
        for (DType dtype; !rest_.empty(); set.bits |= uint64_t{1} << IndexOf(dtype)) {
            if (!Read(dtype)) {
                return false;
            }
        }
        return true;
    }

    bool ReadLine(std::string_view key)
    {
        CoreKind& core = *core_;
        // clang-format off
        return key == "name" ? Read(chip.name)
             : key == "family" ? Read(chip.family)
             : key == "soc" ? Read(chip.soc)
             : key == "short_soc_version" ? Read(chip.shortSocVersion)
             : key == "architecture" ? Read(chip.architecture)
             : key == "vector_cores" ? Read(chip.vectorCores)
             : key == "cube_cores" ? Read(chip.cubeCores)
             : key == "clock_mhz" ? Read(chip.clockMhz)
             : key == "system_counter_mhz" ? Read(chip.systemCounterMhz)
             : key == "ub" ? Read(chip.ubBytesReported) && Read(chip.ubBytesReserved)
             : key == "l2_bytes" ? Read(chip.l2Bytes)
             : key == "l2_bytes_per_cycle" ? Read(chip.l2BytesPerCycle)
             : key == "hbm_bytes" ? Read(chip.hbmBytes)
             : key == "hbm_bytes_per_cycle" ? Read(chip.hbmBytesPerCycle)
             : key == "global_padding_bytes" ? Read(chip.globalPaddingBytes)
             : key == "system_workspace_bytes" ? Read(chip.systemWorkspaceBytes)
             : key == "task_timeout_seconds" ? Read(chip.taskTimeoutSeconds)
             : key == "core" ? (core_ = Word() == "cube" ? &chip.cube : &chip.core) != nullptr
             : key == "event_ids" ? Read(core.eventIds, kMaxEventIds)
             : key == "cross_core_flags" ? Read(core.crossCoreFlags, kMaxCrossCoreFlags)
             : key == "pipe_buffers" ? Read(core.pipeBuffers, INT16_MAX)
             : key == "cache_line_bytes" ? Read(core.cacheLineBytes)
             : key == "vector_register_bytes" ? Read(core.vectorRegisterBytes)
             : key == "pipe" ? ReadPipe(core)
             : key == "memory" ? ReadMemory(core)
             : key == "copy" ? ReadCopy(core)
             : key == "event" ? ReadEvent(core)
             : key == "size" ? Read(chip.memorySizes.emplace_back(Word(), 0).second)
             : key == "takes" ? ReadOperation(chip.takes)
             : key == "cast" && ReadCast(chip.takes);
        // clang-format on
    }

    bool ReadPipe(CoreKind& core)
    {
        const std::string_view name = Word(), unit = Word();
        for (const auto& [apiName, apiNumber] : kApiPipes) {
            if (name == apiName && !core.PipeOf(apiNumber)) {
                const auto pipe = static_cast<Pipe>(core.pipeCount++);
                core.pipeNames[IndexOf(pipe)] = Kept(name);
                core.pipesByApiNumber[apiNumber] = pipe;
                core.vectorPipe = unit == "vector" || unit == "cube" ? pipe : core.vectorPipe;
                return true;
            }
        }
        return false;
    }

    bool ReadMemory(CoreKind& core)
    {
        uint32_t space = 0;
        if (!Read(space, kMaxSpaces - 1)) {
            return false;
        }
        core.spaceCount = std::max(core.spaceCount, space + 1);
        Memory& memory = core.memories[space];
        memory.name = Kept(Word());
        memory.isForeign = Word() == "foreign";
        return Read(memory.bytes, INT32_MAX) && Read(memory.alignment) && Read(memory.withheldBytes, memory.bytes);
    }

    bool ReadCopy(CoreKind& core)
    {
        uint8_t from = 0, to = 0, pipe = 0;
        return Read(from, kMaxSpaces - 1) && Read(to, kMaxSpaces - 1) && Read(pipe, core.pipeCount - 1) &&
               (core.copyPipes[from][to] = Pipe{pipe});
    }

    bool ReadEvent(CoreKind& core)
    {
        uint8_t from = 0, to = 0;
        return Read(from, kMaxPipes - 1) && Read(to, kMaxPipes - 1) && (core.events[from][to] = true);
    }

    // The compiler checks the others.
    bool ReadOperation(Repertoire& takes)
    {
        const std::string_view wanted = Word();
        const std::pair<std::string_view, DTypeSet&> operations[] = {
            {"Atomics", takes.atomics}, {"AndOrByCount", takes.andOrByCount},
            {"Compare", takes.compare}, {"CompareEqual", takes.compareEqual},
            {"Select", takes.select},   {"Copy", takes.copy},
        };
        for (const auto& [name, dtypes] : operations) {
            if (name == wanted) {
                return Read(dtypes);
            }
        }
        return true;
    }

    bool ReadCast(Repertoire& takes)
    {
        DType from, to;
        if (!Read(from) || !Read(to)) {
            return false;
        }
        while (!rest_.empty()) {
            const auto mode = std::find(std::begin(kRoundModeNames), std::end(kRoundModeNames), Word());
            if (mode == std::end(kRoundModeNames)) {
                return false;
            }
            takes.castModes[IndexOf(from)][IndexOf(to)] |= 1 << (mode - kRoundModeNames);
        }
        return true;
    }

    CoreKind* core_ = &chip.core;  // that the lines describe
    std::string_view rest_;        // of the current line
    std::forward_list<std::string> texts_;
};

const std::vector<const Chip*>& ShippedChips()
{
    static const auto* const chips = [] {
        auto* all = new std::vector<const Chip*>;
        for (const std::string_view description : kShippedChips) {
            if (const Chip* chip = DescribedChip(description)) {
                all->push_back(chip);
            }
        }
        return all;
    }();
    return *chips;
}

}  // namespace

std::string DTypeSet::Names() const
{
    std::string names;
    for (uint8_t number = 0; number < kDTypeNumbers; ++number) {
        if (Has(DType{number})) {
            names.append(names.empty() ? "" : ", ").append(NameOf(DType{number}));
        }
    }
    return names;
}

uint64_t Chip::BytesOfMemory(std::string_view memory) const
{
    for (const auto& [known, bytes] : memorySizes) {
        if (known == memory) {
            return bytes;
        }
    }
    return 0;
}

uint32_t Chip::BlocksAtOnce(const BlockShape& shape) const
{
    return std::min(shape.cubes != 0 ? cubeCores / shape.cubes : UINT32_MAX,
                    shape.vectors != 0 ? vectorCores / shape.vectors : UINT32_MAX);
}

const Chip* DescribedChip(std::string_view description)
{
    static Monitor monitor;
    static auto* const readers = new std::forward_list<ChipReader>;
    const Locked locked(monitor);
    const auto known = std::find_if(readers->begin(), readers->end(),
                                    [&](const ChipReader& reader) { return reader.description == description; });
    const ChipReader& reader = known != readers->end() ? *known : readers->emplace_front(description);
    if (!reader.flawedLine.empty()) {
        RecordError("the simulator cannot follow the chip's '%s'", std::string(reader.flawedLine).c_str());
        return nullptr;
    }
    return &reader.chip;
}

const Chip* FindChip()
{
    const char* wanted = std::getenv("OPSMATH_SIM_CHIP");
    if (wanted == nullptr || *wanted == '\0') {
        return ShippedChips().front();
    }
    std::string known;
    for (const Chip* chip : ShippedChips()) {
        if (strcasecmp(chip->name, wanted) == 0) {
            return chip;
        }
        known += std::string(known.empty() ? "" : ", ") + chip->name;
    }
    RecordError("OPSMATH_SIM_CHIP is '%s'; the simulator has %s", wanted, known.c_str());
    return nullptr;
}

const Chip& CurrentChip()
{
    const Chip* chip = FindChip();
    return chip != nullptr ? *chip : *ShippedChips().front();
}

}  // namespace opsim
