// The way of a block of C out of the L0C.
#include "cube/matmul/engine.h"
#include "cube/mmad_calls.h"

namespace opsim::mm {
namespace {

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
AscendC::DataCopyOutParams Told(const AscendC::FixpipeParamsV220& fixpipe, const Product& product, Block block,
                                const Operand& scales)
{
    constexpr uint32_t kBlocksPerRow = kSide * kSumBytes / kBlockBytes;
    const Matrix& c = product.signature->c;
    const uint32_t written = BytesIn(fixpipe.mSize * product.ColumnUnit(), c.dtype) / kBlockBytes;
    AscendC::DataCopyOutParams params;
    params.cBurstNum = DivideUp(fixpipe.nSize, kSide);
    params.burstLen = fixpipe.mSize * kBlocksPerRow;
    params.srcStride = (fixpipe.srcStride - fixpipe.mSize) * kBlocksPerRow;
    params.dstStride = fixpipe.dstStride - (c.format == CubeFormat::NZ ? written : 0);
    params.oriNSize = fixpipe.nSize;
    params.enUnitFlag = fixpipe.unitFlag != 0;
    params.quantScalar = fixpipe.deqScalar;
    params.curM = block.m;
    params.curN = block.n;
    params.cbufWorkspaceAddr = IsGiven(scales.address) ? reinterpret_cast<uint64_t>(PointerTo(scales.address)) : 0;
    return params;
}

}  // namespace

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
        const AscendC::DataCopyOutParams told = Told(params, product, step.block, scales);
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
