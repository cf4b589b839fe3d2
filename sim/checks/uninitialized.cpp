// Follows never-written data, bit by bit, until it is left in an output or the scalar unit uses it.
// All ranges in this file count bits.
#include "checks/uninitialized.h"

#include "core/ub_shadow.h"

namespace opsim::uninitialized {

class Tracker final : public CoreObserver, private FlowSink, private UbShadow {
public:
    Tracker(Uninitialized& shared, Core& core) : shared_(shared), view_(shared.views_[core.number()]), core_(core)
    {
        for (uint8_t space = 0; space < core.kind().spaceCount; ++space) {
            local_[space].Assign(InBits({0, core.BytesOf(Space{space})}), kUntouchedMark);
        }
        core.undefinedBits = {local_, &shared.undefined_, &view_.changes, kDefined};
        core.ubShadow = this;
        view_.hasStarted = true;
    }
    ~Tracker() override
    {
        core_.undefinedBits = {};
        core_.ubShadow = nullptr;
        view_.hasLeft = true;
    }

    void OnBufferCreated(uint16_t index) override
    {
        const Buffer& buffer = core_.buffers()[index];
        local_[IndexOf(buffer.space)].Assign(InBits(ExtentOf(buffer)), kUntouchedMark);
        names_.clear();
        definedUb_ = {};
    }

    void OnKernelEnd() override { view_.ended = true; }

    void OnSync(const SyncEvent&) override {}
    bool WatchesFlags() const override { return false; }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        // Nearly always, defined data replaces defined data.
        bool isPlain = !footprint.writesUndefined;
        for (const Access& access : footprint.accesses) {
            isPlain &=
                access.kind != AccessKind::Scratch &&
                (SpaceOf(access) == Space::Ub
                     ? definedUb_.begin <= access.hull.begin && access.hull.end <= definedUb_.end
                     : SpaceOf(access) == Space::Global && view_.changes.size() + shared_.undefined_.size() == 0);
        }
        if (!isPlain && !footprint.isFollowed) {
            Examine(instruction, footprint);
        }
    }

    Range QuietAround(const Footprint& footprint, Range window) const override
    {
        const Access& access = footprint.accesses.front();
        if (access.kind != AccessKind::Read) {
            return window;
        }
        const uint64_t bit = access.hull.begin * 8;
        const bool isGlobal = SpaceOf(access) == Space::Global;
        const RangeMap::Stretch own = (isGlobal ? view_.changes : local_[IndexOf(SpaceOf(access))]).Around(bit);
        Range defined = own.mark == nullptr || own.mark->tag == kDefined ? own.range : Range{};
        if (isGlobal && own.mark == nullptr) {
            const RangeMap::Stretch shared = shared_.undefined_.Around(bit);
            defined = shared.mark == nullptr ? Common(defined, shared.range) : Range{};
        }
        return Common(window, WholeBytesIn(defined));
    }

private:
    const RangeMap& UndefinedBits() const override { return local_[IndexOf(Space::Ub)]; }

    Mark OriginOf(const Mark& found, const Address& address, CallSite reader) override
    {
        return found.tag == kUntouched ? Mark{BufferName(address), reader, kFromLocal} : found;
    }

    Mark Unwritten(const char* place, CallSite reader) const override { return {place, reader, kFromLocal}; }

    Mark LeftArbitrary(const char* by, CallSite at) const override { return {by, at, kLeftArbitrary}; }

    Mark Suspect(Finding finding) override
    {
        view_.suspicions.push_front({std::move(finding)});
        return {nullptr, {}, reinterpret_cast<uint64_t>(&view_.suspicions.front())};
    }

    void Spoil(BitPlace dst, uint64_t bits, const Mark& origin) override
    {
        results_.push_back({dst.space, {dst.bit, dst.bit + bits}, origin});
    }

    void DefineUb(Range bits) override { Define(Space::Ub, bits); }

    void UndefineUb(Range bits, Mark origin, bool isMask) override
    {
        if (origin.tag != kFromWorkspace) {
            origin.tag = isMask ? origin.tag | kInMask : origin.tag & ~kInMask;
        }
        Set({Space::Ub, bits, origin});
    }

    void Use(const Mark& origin, const char* name, CallSite at) override { Use(origin, name, at, {}, {}); }

    __attribute__((noinline)) void Examine(const Instruction& instruction, const Footprint& footprint)
    {
        for (const Access& access : footprint.accesses) {
            if (footprint.writesUndefined || access.kind == AccessKind::Scratch || MayBeUndefined(access)) {
                return Follow(instruction, footprint);
            }
        }
    }

    bool MayBeUndefined(const Access& access)
    {
        if (SpaceOf(access) != Space::Global) {
            const RangeMap::Stretch stretch =
                local_[IndexOf(SpaceOf(access))].Around(Min(access.hull.begin, UINT32_MAX) * 8);
            const Range defined = stretch.mark == nullptr ? WholeBytesIn(stretch.range) : Range{};
            definedUb_ = SpaceOf(access) == Space::Ub ? defined : definedUb_;
            return !Contains(defined, access.hull);
        }
        const Range bytes = Common(access.hull, shared_.writable_.Of(access.operand.address));
        return !IsEmpty(bytes) && (view_.changes.Meets(InBits(bytes)) || shared_.undefined_.Meets(InBits(bytes)));
    }

    void Follow(const Instruction& instruction, const Footprint& footprint)
    {
        instruction_ = &instruction;
        footprint_ = &footprint;
        results_.clear();
        const Mark* origin = FirstUndefinedSource();
        if ((origin != nullptr || footprint.writesUndefined) && WillExecute()) {
            if (instruction.operation->flow != nullptr) {
                instruction.operation->flow(instruction, core_, *this);
            } else {
                MixAll(origin != nullptr ? *origin : Arbitrary());
            }
        }
        // A reduction's result may lie in its own scratch.
        ForEachRange(AccessKind::Scratch, [&](Space space, Range bits) { Set({space, bits, Arbitrary()}); });
        ForEachRange(AccessKind::Write, [&](Space space, Range bits) { Define(space, bits); });
        for (const Undefined& result : results_) {
            Set(result);
        }
        for (const Access& access : footprint.accesses) {
            if (access.kind == AccessKind::Atomic) {
                NoteAccumulation(access);
            }
        }
    }

    // It leaves fresh memory undefined, which matters unless that is a workspace.
    void NoteAccumulation(const Access& access)
    {
        const Region* region = RegionOf(core_.launch(), access.operand.address);
        if (region == nullptr || region->written == nullptr || region->role == Region::Role::Workspace) {
            return;
        }
        for (const Range& range : footprint_->RangesOf(access)) {
            view_.stores.Assign(InBits(Common(range, ExtentOf(*region))),
                                {instruction_->operation->name, instruction_->at, core_.number()});
        }
    }

    void Map(BitPlace dst, uint32_t dstBits, BitPlace src, uint32_t srcBits, uint64_t elements) override
    {
        for (const Undefined& source : Find(src.space, {src.bit, src.bit + elements * srcBits})) {
            const uint64_t first = (source.bits.begin - src.bit) / srcBits;
            const uint64_t last = (source.bits.end - src.bit + srcBits - 1) / srcBits;
            Mark origin = source.origin;
            if (dstBits != srcBits && origin.tag != kFromWorkspace) {
                origin.tag = dstBits == 1 ? origin.tag | kInMask : origin.tag & ~kInMask;
            }
            results_.push_back({dst.space, {dst.bit + first * dstBits, dst.bit + last * dstBits}, origin});
        }
    }

    void MapUnless(BitPlace dst, BitPlace src, BitPlace other, bool decisive, uint64_t bits) override
    {
        const uint8_t* values = core_.Local({0, 0, 0, other.space});
        for (const Undefined& source : Find(src.space, {src.bit, src.bit + bits})) {
            const auto pass = [&](Range ofOther) {
                const Range to = {ofOther.begin - other.bit + dst.bit, ofOther.end - other.bit + dst.bit};
                if (!results_.empty() && results_.back().bits.end == to.begin &&
                    results_.back().origin == source.origin) {
                    results_.back().bits.end = to.end;
                } else {
                    results_.push_back({dst.space, to, source.origin});
                }
            };
            const Range beside = {source.bits.begin - src.bit + other.bit, source.bits.end - src.bit + other.bit};
            uint64_t next = beside.begin;
            const auto passDefinedUpTo = [&](uint64_t end) {
                for (; next < end; ++next) {
                    if (((values[next / 8] >> next % 8 & 1) != 0) != decisive) {
                        pass({next, next + 1});
                    }
                }
            };
            for (const RangeMap::Piece undefined : local_[IndexOf(other.space)].Within(beside)) {
                passDefinedUpTo(undefined.range.begin);
                pass(undefined.range);
                next = undefined.range.end;
            }
            passDefinedUpTo(beside.end);
        }
    }

    void Mix(BitPlace dst, uint64_t dstBits, BitPlace src, uint64_t srcBits) override
    {
        if (!Find(src.space, {src.bit, src.bit + srcBits}).empty()) {
            results_.push_back({dst.space, {dst.bit, dst.bit + dstBits}, found_.front().origin});
        }
    }

    void Undefine(BitPlace dst, uint64_t bits) override
    {
        results_.push_back({dst.space, {dst.bit, dst.bit + bits}, Arbitrary()});
    }

    void ListUndefined(BitPlace src, uint64_t bits, std::vector<Range>& found) override
    {
        for (const Undefined& source : Find(src.space, {src.bit, src.bit + bits})) {
            found.push_back(source.bits);
        }
    }

    void Consume(BitPlace src, uint64_t bits) override
    {
        if (Find(src.space, {src.bit, src.bit + bits}).empty() ||
            ((found_.front().origin.tag & kInMask) != 0 && instruction_->operation->unit == Unit::Scalar)) {
            return;
        }
        const Undefined& source = found_.front();
        Use(source.origin, instruction_->operation->name, instruction_->at, AddressOf(source), InBytes(source.bits));
    }

    void Use(const Mark& origin, const char* name, CallSite at, const Address& address, Range bytes)
    {
        if (const Suspicion* suspicion = SuspicionOf(origin)) {
            return core_.Report(suspicion->finding);
        }
        Finding finding = AboutOperand(core_, kRead, at,
                                       Format("%s uses data that was never written: %s", name, Explain(origin).c_str()),
                                       address, bytes, origin.at);
        if (origin.tag != kFromWorkspace) {
            core_.Report(std::move(finding));
            return;
        }
        for (const Finding& known : view_.readsInDoubt) {
            if (known.at == finding.at && known.other == finding.other) {
                return;
            }
        }
        view_.readsInDoubt.push_back(std::move(finding));
    }

    // For an operation that does not say how its data flows.
    void MixAll(const Mark origin)
    {
        const auto spoil = [&](Space space, Range bits) { results_.push_back({space, bits, origin}); };
        ForEachRange(AccessKind::Write, spoil);
        ForEachRange(AccessKind::Atomic, spoil);
        if (results_.empty() && instruction_->operation->unit == Unit::Scalar) {
            ForEachRange(AccessKind::Read,
                         [&](Space space, Range bits) { Consume({space, bits.begin}, bits.end - bits.begin); });
        }
    }

    Mark Arbitrary() const { return LeftArbitrary(instruction_->operation->name, instruction_->at); }

    CallSite Reader() const
    {
        return footprint_->loadedAt.returnAddress != nullptr ? footprint_->loadedAt : instruction_->at;
    }

    Range WindowOf(const Address& address) const
    {
        return address.space == Space::Global ? shared_.writable_.Of(address) : Range{0, core_.BytesOf(address.space)};
    }

    template <typename Visit>
    void ForEachRange(AccessKind kind, Visit visit) const
    {
        for (const Access& access : footprint_->accesses) {
            if (access.kind == kind) {
                const Range window = WindowOf(access.operand.address);
                for (const Range& range : footprint_->RangesOf(access)) {
                    if (Meet(range, window)) {
                        visit(SpaceOf(access), InBits(Common(range, window)));
                    }
                }
            }
        }
    }

    const Mark* FirstUndefinedSource()
    {
        found_.clear();
        ForEachRange(AccessKind::Read, [&](Space space, Range bits) {
            if (found_.empty()) {
                Find(space, bits);
            }
        });
        return found_.empty() ? nullptr : &found_.front().origin;
    }

    // `flow` may look at the UB, as `execute` does.
    bool WillExecute() const
    {
        for (const Access& access : footprint_->accesses) {
            for (const Range& range : footprint_->RangesOf(access)) {
                if (SpaceOf(access) != Space::Global && !Contains(WindowOf(access.operand.address), range)) {
                    return false;
                }
            }
        }
        return footprint_->brokenLimits.empty();
    }

    // The undefined parts of a source, until the next call.
    const std::vector<Undefined>& Find(Space space, Range bits)
    {
        found_.clear();
        if (IsLocal(space)) {
            for (const RangeMap::Piece piece : local_[IndexOf(space)].Within(bits)) {
                found_.push_back({space, piece.range, piece.mark});
                found_.back().origin = OriginOf(piece.mark, AddressOf(found_.back()), Reader());
            }
            return found_;
        }
        uint64_t next = bits.begin;
        for (const RangeMap::Piece change : view_.changes.Within(bits)) {
            FindShared({next, change.range.begin});
            if (change.mark.tag != kDefined) {
                found_.push_back({space, change.range, change.mark});
            }
            next = change.range.end;
        }
        FindShared({next, bits.end});
        return found_;
    }

    void FindShared(Range bits)
    {
        for (const RangeMap::Piece piece : shared_.undefined_.Within(bits)) {
            found_.push_back({Space::Global, piece.range, piece.mark});
            if (piece.mark.tag == kUntouched) {
                const Region* region = RegionOf(core_.launch(), AddressOf(found_.back()));
                const bool isAllocation = region != nullptr && region->written != nullptr;
                found_.back().origin = {isAllocation ? region->name.c_str() : "the workspace", Reader(),
                                        kFromWorkspace};
                view_.blindReads.Assign(piece.range, found_.back().origin);
            }
        }
    }

    // The operand through which the instruction reaches these bits.
    Address AddressOf(const Undefined& place) const
    {
        for (const Access& access : footprint_->accesses) {
            if (SpaceOf(access) == place.space && Meet(access.hull, InBytes(place.bits))) {
                return access.operand.address;
            }
        }
        return {};
    }

    const char* MemoryName(Space space)
    {
        const char*& name = memoryNames_[IndexOf(space)];
        if (name == nullptr) {
            name = view_.bufferNames.emplace_front(Format("the %s", core_.kind().MemoryOf(space).name)).c_str();
        }
        return name;
    }

    const char* BufferName(const Address& address)
    {
        if (core_.BufferOf(address) == nullptr) {
            return address.space <= Space::Ub ? "the UB" : MemoryName(address.space);
        }
        names_.resize(core_.buffers().size());
        if (names_[address.owner] == nullptr) {
            view_.bufferNames.push_front(core_.NameOfBuffer(address.owner));
            names_[address.owner] = view_.bufferNames.front().c_str();
        }
        return names_[address.owner];
    }

    void Define(Space space, Range bits)
    {
        if (IsLocal(space)) {
            local_[IndexOf(space)].Erase(bits);
        } else if (shared_.undefined_.Meets(bits)) {
            view_.changes.Assign(bits, kDefinedMark);
        } else {
            view_.changes.Erase(bits);
        }
    }

    void Set(const Undefined& result)
    {
        if (IsLocal(result.space)) {
            local_[IndexOf(result.space)].Assign(result.bits, result.origin);
            definedUb_ = {};
            return;
        }
        for (const Access& access : footprint_->accesses) {
            const Range window = WindowOf(access.operand.address);
            if (access.kind == AccessKind::Read || SpaceOf(access) != Space::Global || IsEmpty(window)) {
                continue;
            }
            const Range bits = Common(result.bits, InBits(window));
            view_.changes.Assign(bits, result.origin);
            if (RegionOf(core_.launch(), access.operand.address)->role != Region::Role::Workspace) {
                view_.stores.Assign(bits, {instruction_->operation->name, instruction_->at, core_.number()});
            }
        }
    }

    const Uninitialized& shared_;
    GlobalView& view_;
    Core& core_;
    RangeMap local_[kMaxSpaces];
    Range definedUb_ = {};            // bytes that were last found to have no undefined bit
    std::vector<const char*> names_;  // by buffer, made when first needed
    const char* memoryNames_[kMaxSpaces] = {};
    const Instruction* instruction_ = nullptr;
    const Footprint* footprint_ = nullptr;
    std::vector<Undefined> found_;
    std::vector<Undefined> results_;  // held back, since all sources mean the state before the instruction
};

std::unique_ptr<CoreObserver> Uninitialized::Watch(Core& core)
{
    return std::unique_ptr<CoreObserver>(new Tracker(*this, core));
}

const ObserverRegistration kRegistration{kUninitializedRank, WatchLaunch<Uninitialized>};

}  // namespace opsim::uninitialized
