// The engine's memory, and its products.
#include "cube/matmul/engine.h"

#include "basic_api/data_copy.h"
#include "cube/load_calls.h"
#include "cube/matmul/rules.h"
#include "cube/mmad_calls.h"

namespace opsim::mm {
namespace {

constexpr uint32_t kBiasUnit = 64;     // bytes that a copy into the bias table moves
constexpr uint32_t kFewFractals = 10;  // an Mmad of fewer may be overtaken by the next
constexpr uint8_t kKeepsUnitFlag = 2;
constexpr uint8_t kFlipsUnitFlag = 3;

bool IsGiven(const Address& address) { return address.space != Space::None; }

cube::MmadControls& Controls() { return Core::Current().Attached<cube::MmadControls>(); }

QuantMode_t ConversionOf(const Product& product)
{
    const bool eachColumn = IsGiven(product.scales);
    const bool fromIntegers = SumOf(product.signature->a.dtype) == DType::Int32;
    switch (product.signature->c.dtype) {
        case DType::Half: return !fromIntegers ? F322F16 : eachColumn ? VDEQF16 : DEQF16;
        case DType::BFloat16: return F322BF16;
        case DType::Int8: return fromIntegers ? (eachColumn ? VREQ8 : REQ8) : eachColumn ? VQF322B8_PRE : QF322B8_PRE;
        default: return NoQuant;
    }
}

// What a kernel's own DataCopyOut is told.
AscendC::DataCopyOutParams Told(const AscendC::FixpipeParamsV220& fixpipe, const Product& product,
                                const Operand& scales)
{
    constexpr uint32_t kBlocksPerRow = kSide * kSumBytes / kBlockBytes;
    const Matrix& c = product.signature->c;
    const uint32_t written = BytesIn(fixpipe.mSize * product.ColumnUnit(), c.dtype) / kBlockBytes;
    AscendC::DataCopyOutParams params;
    params.cBurstNum = Groups(fixpipe.nSize, kSide);
    params.burstLen = fixpipe.mSize * kBlocksPerRow;
    params.srcStride = (fixpipe.srcStride - fixpipe.mSize) * kBlocksPerRow;
    params.dstStride = fixpipe.dstStride - (c.format == CubeFormat::NZ ? written : 0);
    params.oriNSize = fixpipe.nSize;
    params.enUnitFlag = fixpipe.unitFlag != 0;
    params.quantScalar = fixpipe.deqScalar;
    params.cbufWorkspaceAddr = IsGiven(scales.address) ? reinterpret_cast<uint64_t>(PointerTo(scales.address)) : 0;
    return params;
}

}  // namespace

Engine::Plan::Plan(const Product& product) : a(product, true), b(product, false)
{
    const Signature& signature = *product.signature;
    const TCubeTiling& tiling = product.tiling;
    const uint32_t width = Padded(tiling.baseN, kSide);
    ofB = a.BytesInL1();
    ofIndex = ofB + b.BytesInL1();
    ofBias = ofIndex + (signature.isSparse ? BytesOfSparseIndex(b) : 0);
    ofScales = ofBias + (tiling.isBias != 0 ? BytesIn(width, signature.bias.dtype) : 0);
    end = ofScales + (IsQuantized(signature.a.dtype, signature.c.dtype) ? width * sizeof(uint64_t) : 0);
    biasBytes = Padded(width * kSumBytes, 2 * kBiasUnit);
    sumBytes = Padded(tiling.baseM, kSide) * width * kSumBytes;
    sumCount = signature.c.position == AscendC::TPosition::CO1 ? 0 : tiling.dbL0C == 2 ? 2 : 1;
    usesUnitFlag = product.UsesUnitFlag();
}

bool Engine::Plan::operator==(const Plan& other) const
{
    return a.Key() == other.a.Key() && b.Key() == other.b.Key() && ofScales == other.ofScales && end == other.end &&
           sumBytes == other.sumBytes && sumCount == other.sumCount && usesUnitFlag == other.usesUnitFlag;
}

Engine& Engine::Current(CallSite at)
{
    Engine& engine = Core::Current().Attached<Engine>();
    if (engine.flags_.Refresh(at)) {
        engine.l1_.bytes = engine.l0c_.bytes = 0;
        engine.plan_.reset();
    }
    return engine;
}

// An area that the kernel's own buffers follow cannot grow, and is cut anew.
void Engine::Grow(Area& area, uint32_t bytes)
{
    if (bytes <= area.bytes) {
        return;
    }
    const uint32_t next = flags_.core->queues.arenas[IndexOf(area.space)].next;
    if (area.begin + area.bytes != next) {
        area = {area.space, next, 0};
    }
    Arena pool;
    pool.space = area.space;
    CreatePool(nullptr, pool, bytes - area.bytes, nullptr, flags_.at);
    area.bytes = pool.end - area.begin;
    plan_.reset();
}

// A tiling that leaves no room for a bias or for scales is sound as long as the kernel sets none.
void Engine::Reserve(const Product& product)
{
    const Plan plan(product);
    const Arena& arena = flags_.core->queues.arenas[IndexOf(Space::L1)];
    const uint32_t room = arena.end - arena.next + (EndInL1() == arena.next ? l1_.bytes : 0);
    Grow(l1_, plan.end <= room ? plan.end : plan.ofBias);
    Grow(l0c_, plan.sumCount * plan.sumBytes);
}

void Engine::Adopt(const Product& product)
{
    const Plan plan(product);
    Grow(l1_, product.scales.space == Space::Global ? plan.end
              : product.bias.space == Space::Global ? plan.ofScales
                                                    : plan.ofBias);
    if (plan_ == plan) {
        return;
    }
    Reserve(product);
    Drain();
    plan_ = plan;
    const Address start = l1_.Start();
    a_.LayOut(plan.a, start, {});
    b_.LayOut(plan.b, Advance(start, plan.ofB), Advance(start, plan.ofIndex));
    for (Bays* bays : {&biasInL1_, &biasInTable_, &scales_, &sums_}) {
        bays->Clear();
    }
    biasInL1_.Add(Advance(start, plan.ofBias), 0);
    scales_.Add(Advance(start, plan.ofScales), 0);
    const Address second = biasInTable_.Add({0, 0, Address::kNoOwner, Space::Bt}, plan.biasBytes);
    // MmadWithSparse finds its bias only at the start of the table.
    if (2 * plan.biasBytes <= flags_.core->BytesOf(Space::Bt) && !product.signature->isSparse) {
        biasInTable_.Add(second, 0);
    }
    for (uint32_t bay = 0; bay < plan.sumCount; ++bay) {
        sums_.Add(Advance(l0c_.Start(), bay * plan.sumBytes), 0);
    }
}

void Engine::Drain()
{
    IssuePending(false);
    a_.Drain();
    b_.Drain();
    for (Bays* bays : {&biasInL1_, &biasInTable_, &scales_, &sums_}) {
        bays->Drain();
    }
    if (std::exchange(reliedOnUnitFlag_, false)) {
        flags_.Pass(PIPE_FIX, PIPE_M);
    }
}

void Engine::Run(const Product& product, const Step& step)
{
    if (step.kind == Step::Kind::Multiply || step.kind == Step::Kind::Accumulate) {
        IssuePending(false);
        Adopt(product);
        Multiply(product, step);
    } else {
        Store(product, step);
    }
}

void Engine::Multiply(const Product& product, const Step& step)
{
    const MatmulConfig& config = product.config();
    const TCubeTiling& tiling = product.tiling;
    const bool starts = step.kind == Step::Kind::Multiply;
    const bool isKernels = IsGiven(step.place.address);
    if (isKernels) {
        lastSums_ = step.place.address;
    } else if (!starts) {
        sums_.Drain();
    } else if (plan_->usesUnitFlag) {
        lastSums_ = Advance(l0c_.Start(), blocks_++ % plan_->sumCount * plan_->sumBytes);
    } else {
        sums_.TurnToNext(0, sums_.size());
        lastSums_ = sums_.current().address;
    }

    const uint32_t blocks = product.BlocksOfK();
    const uint32_t count = config.isPartialOutput ? 1 : blocks;
    uint32_t first = step.block.k;
    if (config.enableKdimReorderLoad && config.doMultiDataLoad && !config.isPartialOutput) {
        const uint32_t panel = std::max(plan_->a.stepK, plan_->b.stepK);
        first = flags_.core->block() % Groups(blocks, panel) * panel;
    }
    AscendC::MmadParams params;
    params.m = plan_->a.isVector ? 1 : std::max(product.HeightOf(step.block), 2U);  // 1 would mean a vector
    params.n = product.WrittenWidthOf(step.block);
    params.unitFlag = plan_->usesUnitFlag ? kKeepsUnitFlag : 0;
    params.kDirectionAlign = plan_->a.dtype == DType::Float && !plan_->a.rowsRunAlongK;
    for (uint32_t done = 0; done < count; ++done) {
        IssuePending(false);
        const uint32_t kIndex = (first + done) % blocks;
        const bool addsBias = done == 0 && starts && IsGiven(product.bias);
        params.k = std::min<uint32_t>(tiling.baseK, product.k - kIndex * tiling.baseK);
        params.cmatrixInitVal = done == 0 && starts && !addsBias;
        a_.Fetch(product, step.block, kIndex);
        b_.Fetch(product, step.block, kIndex);
        const Operand a = a_.Load();
        const Operand b = b_.Load();
        a_.Release();
        b_.Release();
        const auto bias = addsBias ? std::optional(LoadBias(product, step.block)) : std::nullopt;
        flags_.Pass(PIPE_MTE1, PIPE_M);
        pending_ = {{lastSums_, SumOf(a.dtype)}, a,         b,         bias, params,
                    product.signature->isSparse, flags_.at, Controls()};
    }
    if (isKernels || !plan_->usesUnitFlag) {
        IssuePending(true);
    }
}

void Engine::IssuePending(bool isLast)
{
    if (!pending_) {
        return;
    }
    auto [sums, a, b, bias, params, isSparse, at, controls] = *std::exchange(pending_, std::nullopt);
    std::swap(controls, Controls());
    if (isLast && params.unitFlag != 0) {
        params.unitFlag = kFlipsUnitFlag;
    }
    if (isSparse) {
        params.cmatrixSource = bias.has_value();
        cube::MmadWithSparse(sums, a, b, params, at);
    } else if (bias) {
        cube::Mmad(sums, a, b, *bias, params, at);
    } else {
        cube::Mmad(sums, a, b, params, at);
    }
    Controls() = controls;
    biasInTable_.Leave();
    if (params.m / kSide * (params.n / kSide) < kFewFractals) {
        DrainPipe(PIPE_M, at);
    }
}

// One value for each column of the block, and zeros for the columns of padding.
void Engine::CopyColumns(const Address& to, const Address& from, DType dtype, const Product& product, Block block)
{
    const int64_t halves = BytesIn(product.WidthOf(block), dtype) / 2;
    const uint64_t blocks = Groups(BytesIn(product.WrittenWidthOf(block), dtype), kBlockBytes);
    if (blocks > Groups(2 * halves, kBlockBytes)) {
        FillBlocks({to, DType::Half}, 1, blocks, 0, 0, flags_.at);
        DrainPipe(PIPE_MTE2, flags_.at);
    }
    CopyNdToNz({to, DType::Half}, {from, DType::Half}, {1, 1, halves, 0, halves, 1, 1, 0}, flags_.at);
}

Operand Engine::LoadBias(const Product& product, Block block)
{
    const DType dtype = product.signature->bias.dtype;
    const DType sum = SumOf(product.signature->a.dtype);
    Address from = Advance(product.bias, BytesIn(uint64_t{block.n} * product.tiling.baseN, dtype));
    if (biasInTable_.MustFill({product.edition, from.value, product.n, 0, 0, 0})) {
        if (from.space == Space::Global) {
            biasInL1_.TurnToNext(0, 1);
            CopyColumns(biasInL1_.current().address, from, dtype, product, block);
            biasInL1_.Filled();
            from = biasInL1_.current().address;
        }
        const uint64_t units = Groups(BytesIn(product.WrittenWidthOf(block), dtype), kBiasUnit);
        CopyBlocks({biasInTable_.current().address, sum}, {from, dtype}, {1, units, 0, 0}, flags_.at);
        biasInL1_.Leave();
    }
    return {biasInTable_.current().address, sum};
}

Operand Engine::LoadScales(const Product& product, Block block)
{
    const Address from = Advance(product.scales, uint64_t{block.n} * product.tiling.baseN * sizeof(uint64_t));
    if (from.space != Space::Global) {
        flags_.Pass(PIPE_MTE1, PIPE_FIX);  // the kernel's queue has ordered its copy only before MTE1
        return {from, DType::Uint64};
    }
    if (scales_.MustFill({product.edition, from.value, product.n, 0, 0, 0})) {
        CopyColumns(scales_.current().address, from, DType::Uint64, product, block);
        scales_.Filled();
    }
    return {scales_.current().address, DType::Uint64};
}

void Engine::Store(const Product& product, const Step& step)
{
    const Signature& signature = *product.signature;
    const bool usesUnitFlag = product.UsesUnitFlag();
    const Operand scales = IsGiven(product.scales) ? LoadScales(product, step.block) : Operand{};
    IssuePending(true);
    if (usesUnitFlag) {
        reliedOnUnitFlag_ = true;
    } else {
        sums_.TurnTo(lastSums_);
        sums_.Filled();
    }
    const bool isNz = signature.c.format == CubeFormat::NZ;
    AscendC::FixpipeParamsV220 params;
    params.mSize = product.HeightOf(step.block);
    params.nSize = product.WrittenWidthOf(step.block);
    params.srcStride = Padded(params.mSize, kSide);
    params.dstStride =
        isNz ? BytesIn(step.place.pitch * product.ColumnUnit(), signature.c.dtype) / kBlockBytes : step.place.pitch;
    params.quantPre = ConversionOf(product);
    params.deqScalar = product.scale;
    params.unitFlag = !usesUnitFlag ? 0 : step.kind == Step::Kind::Store ? kFlipsUnitFlag : kKeepsUnitFlag;
    params.isChannelSplit = product.config().isEnableChannelSplit;

    Registers& registers = flags_.core->registers;
    if (step.place.atomic != 0) {
        registers.atomicMode = AtomicMode{step.place.atomic};
        registers.atomicType = signature.c.dtype;
    }
    if (signature.copyOut != nullptr) {
        const AscendC::DataCopyOutParams told = Told(params, product, scales);
        const uint64_t bytes = params.srcStride * Padded(params.nSize, kSide) * kSumBytes;
        signature.copyOut(reinterpret_cast<const void*>(step.place.address.value),
                          {lastSums_, bytes, AscendC::TPosition::CO1}, &told, product.userInfo, product.userData);
    } else {
        cube::Fixpipe({step.place.address, signature.c.dtype}, {lastSums_, SumOf(signature.a.dtype)}, params,
                      isNz ? AscendC::CO2Layout::NZ : AscendC::CO2Layout::ROW_MAJOR, flags_.at, scales);
    }
    if (step.place.atomic != 0) {
        registers.atomicMode = AtomicMode::None;
    }
    sums_.Leave();
}

}  // namespace opsim::mm
