#include "timing/prices.h"

#include "core/operation.h"
#include "core/sizes.h"

namespace opsim::timing {
namespace {

// A mend merges copies and vector instructions of less than the first size into ones of the second.
constexpr double kSmallBytes = 8 << 10;
constexpr double kMergedBytes = 32 << 10;
// So much plain C++ after an instruction is taken for the loop around it, which merging shortens too.
constexpr double kMostLoopCycles = 256;
constexpr size_t kScalarCacheLines = 1 << 14;
constexpr uint32_t kSampledBursts = 16;

}  // namespace

Prices::Prices(const Plan& plan, uint32_t block, const StepReader& reader, Banks& banks, Ledger& ledger)
    : plan_(plan),
      chip_(plan.figures),
      reader_(reader),
      banks_(banks),
      ledger_(ledger),
      work_(ledger.blocks[block].work),
      cores_(plan.blocks[block].cores),
      sites_(plan.siteCount),
      included_(chip_.includedOperations)
{
}

inline double Prices::Shared(double time)
{
    work_ += time;
    return time / cores_;
}

Price Prices::OfPipeInstruction()
{
    const Step& step = reader_.step();
    SiteState& site = sites_[step.site];
    included_ = chip_.includedOperations;
    fixedShare_ = 1;
    Price price = {};
    const Touch* global = nullptr;
    for (uint32_t index = step.touches; index-- > 0;) {
        global = Space{reader_.touch(index).space} == Space::Global ? &reader_.touch(index) : global;
    }
    if (global != nullptr) {
        PriceCopy(*global, site, price);
    } else if (step.touches > 0 && step.pipe != plan_.vectorPipe) {
        price.duration = Shared(Microseconds(reader_.touch(0).bytes / plan_.pipes[step.pipe].bytesPerCycle));
    } else if (step.touches > 0) {
        PriceVector(!site.hasRun, price);
    }
    price.issue = Shared(Microseconds(chip_.issueCycles * step.hardwareSteps) * fixedShare_);
    site.hasRun = true;
    return price;
}

// A line's first instruction pays its fixed costs in full, since no mend does without it.
void Prices::PriceCopy(const Touch& touch, SiteState& site, Price& price)
{
    const Step& step = reader_.step();
    const bool reads = AccessKind{touch.kind} == AccessKind::Read;
    const RegionPlan::Caching caching = plan_.regions[touch.owner].caching;
    const bool bypasses = caching != RegionPlan::Caching::Always &&
                          (touch.bypassL2 != 0 || (reads && caching == RegionPlan::Caching::BypassReads));
    Copy& copy = price.copy = {touch.begin, touch.end, touch.bytes, touch.runs, touch.owner, reads, bypasses, 0, 0, 1};
    SiteAccount& account = ledger_.sites[step.site];
    (reads ? account.bytesRead : account.bytesWritten) += touch.bytes;
    account.bursts += touch.runs;
    for (uint32_t index = 0; reads && index < step.touches; ++index) {
        if (const Touch& local = reader_.touch(index); &local != &touch) {
            refillsOnePlace_ = std::exchange(site.localBegin, local.begin) == local.begin;
        }
    }

    if (site.hasRun && touch.bytes < kSmallBytes && ledger_.Mends(Mend::SmallCopies, step.site)) {
        fixedShare_ = touch.bytes / kMergedBytes;
    }
    // Merging joins the bursts of copies that follow each other in memory.
    const bool continues = std::exchange(site.globalEnd, touch.end) == touch.begin && touch.runs == 1;
    double misaligned = MisalignedBursts(touch) * chip_.misalignedBurstBytes * (continues ? fixedShare_ : 1);
    if (misaligned > 0 && ledger_.Mends(Mend::Misalignment, step.site, misaligned)) {
        misaligned = 0;
    }
    if (const int64_t known = reads && plan_.Has(Mend::Rereads) ? reads_.Add(copy) : 0) {
        ledger_.Mends(Mend::Rereads, step.site, static_cast<double>(known));
        copy.bytes -= known;
        copy.begin += known;
        fixedShare_ = copy.bytes > 0 ? fixedShare_ : 0;
    }
    copy.wasted = std::max(misaligned, chip_.minCopyBytes * fixedShare_ - copy.bytes);
    copy.link = Shared(copy.bytes / ((reads ? chip_.coreReadGbS : chip_.coreWriteGbS) * 1e3));
    copy.latencyShare = site.hasRun ? fixedShare_ / std::max(cores_, 1.0) : 1;
}

void Prices::PriceVector(bool isFirst, Price& price)
{
    const Step& step = reader_.step();
    const double repeats = static_cast<double>(step.repeats);
    double cycles = repeats * step.cyclesPerRepeat;
    // A composite's operands say nothing about those of its hardware instructions.
    const bool isSimple = step.hardwareSteps == 1;
    if (const double conflicts = isSimple ? cycles * (banks_.Turns(reader_) - 1) : 0; conflicts > 0) {
        cycles += ledger_.Mends(Mend::BankConflicts, step.site, conflicts) ? 0 : conflicts;
    }
    const double start = chip_.vectorStartCycles * step.hardwareSteps;
    if (plan_.Has(Mend::ShortVectors)) {
        double bytes = 0;
        for (uint32_t index = 0; index < step.touches; ++index) {
            const Touch& touch = reader_.touch(index);
            bytes = AccessKind{touch.kind} == AccessKind::Scratch ? bytes : std::max<double>(bytes, touch.bytes);
        }
        const double before = start + cycles;
        fixedShare_ = isFirst || bytes >= kSmallBytes ? 1 : bytes / kMergedBytes;
        // Masks that leave most lanes of each repeat idle are filled too.
        const double filled = bytes / std::max(1.0, repeats * kRepeatBytes);
        cycles *= isSimple && filled <= 0.5 && (!isFirst || repeats > 1) ? filled : 1;
        ledger_.Mends(Mend::ShortVectors, step.site, before - start * fixedShare_ - cycles);
    }
    const double starting = Microseconds(start * fixedShare_);
    price.duration = (isFirst ? starting : Shared(starting)) + Shared(Microseconds(cycles));
}

// How many of the copy's bursts, on average, reach into one line more than their length needs.
double Prices::MisalignedBursts(const Touch& touch) const
{
    const auto line = static_cast<uint64_t>(chip_.lineBytes);
    const int64_t length = touch.bytes / touch.runs;
    const int64_t stride = (touch.end - touch.begin - length) / std::max<int64_t>(1, touch.runs - 1);
    const uint64_t address = static_cast<uint64_t>(plan_.regions[touch.owner].address) + touch.begin;
    const uint64_t spare = (line - length % line) % line;
    const uint32_t sampled = std::min(touch.runs, kSampledBursts);
    uint32_t straddling = 0;
    for (uint32_t run = 0; run < sampled; ++run) {
        straddling += (address + run * stride) % line > spare;
    }
    return static_cast<double>(straddling) * touch.runs / sampled;
}

double Prices::OfScalarInstruction()
{
    const Step& step = reader_.step();
    included_ = chip_.includedOperations;
    double time = Microseconds(step.touches > 0 ? chip_.scalarAccessCycles : 1);
    for (uint32_t index = 0; index < step.touches; ++index) {
        const Touch& touch = reader_.touch(index);
        time += Space{touch.space} != Space::Ub && Fetches(touch) ? chip_.l2ReadLatencyUs : 0;
        fixedShare_ = 1;
    }
    return step.touches > 0 && ledger_.Mends(Mend::ScalarWork, step.site, time) ? 0 : Shared(time);
}

// Whether the scalar unit's cache lacks the line.
bool Prices::Fetches(const Touch& touch)
{
    cachedLines_.resize(kScalarCacheLines);
    const uint64_t line = Mixed(touch.owner, 0) + touch.begin / static_cast<int64_t>(chip_.cacheLineBytes);
    const uint64_t tag = Mixed(line, flushes_);
    return std::exchange(cachedLines_[line % kScalarCacheLines], tag) != tag;
}

double Prices::OfPlainCode()
{
    const Step& step = reader_.step();
    const bool divides = step.flag == 1;
    const double free = divides ? 0 : std::min<double>(step.repeats, included_);
    included_ -= free;
    const double cycles = (step.repeats - free) * (divides ? chip_.divisionCycles : chip_.operationCycles);
    const double time = Microseconds(cycles) * (cycles <= kMostLoopCycles ? fixedShare_ : 1);
    return ledger_.Mends(Mend::ScalarWork, step.site, time) ? 0 : Shared(time);
}

}  // namespace opsim::timing
