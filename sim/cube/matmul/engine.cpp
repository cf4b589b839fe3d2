// The engine's memory, and its products.
#include "cube/matmul/engine.h"

#include "basic_api/data_copy.h"
#include "cube/load_calls.h"
#include "cube/matmul/rules.h"
#include "cube/mmad_calls.h"

namespace opsim::mm {
namespace {

constexpr uint32_t kBiasUnit = 64;  // bytes that a copy into the bias table moves

cube::MmadControls& Controls() { return Core::Current().Attached<cube::MmadControls>(); }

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
        first = flags_.core->block() % DivideUp(blocks, panel) * panel;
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
    if (!MmadNeedsNoBarrier(params.m, params.n)) {
        DrainPipe(PIPE_M, at);
    }
}

// One value for each column of the block, and zeros for the columns of padding.
void Engine::CopyColumns(const Address& to, const Address& from, DType dtype, const Product& product, Block block)
{
    const int64_t halves = BytesIn(product.WidthOf(block), dtype) / 2;
    const uint64_t blocks = DivideUp(BytesIn(product.WrittenWidthOf(block), dtype), kBlockBytes);
    if (blocks > DivideUp(2 * halves, kBlockBytes)) {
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
        const uint64_t units = DivideUp(BytesIn(product.WrittenWidthOf(block), dtype), kBiasUnit);
        CopyBlocks({biasInTable_.current().address, sum}, {from, dtype}, {1, units, 0, 0}, flags_.at);
        biasInL1_.Leave();
    }
    return {biasInTable_.current().address, sum};
}

}  // namespace opsim::mm
