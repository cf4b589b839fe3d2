// Mmad and MmadWithSparse.
#include <cfloat>
#include <cstring>

#include "core/rules.h"
#include "core/text.h"
#include "cube/mmad/controls.h"
#include "cube/mmad/multiplication.h"
#include "cube/mmad/rules.h"
#include "cube/mmad/unit_flags.h"
#include "cube/mmad_calls.h"
#include "cube/moves/sparse_index.h"

namespace opsim::cube {
namespace {

using Start = Multiplication::Start;

constexpr int64_t kMaxSide = 4095;
constexpr uint32_t kBiasAlignment = 64;

Hf32 Hf32Of(const ProductShape& shape, const Core& core)
{
    if (shape.dtype != DType::Float) {
        return Hf32::Off;
    }
    const MmadControls& controls = core.Attached<MmadControls>();
    return !controls.hf32TurnedOnAt ? Hf32::Off : controls.hf32TiesToZero ? Hf32::TiesToZero : Hf32::TiesToEven;
}

bool IsIdle(const ProductShape& shape) { return shape.m == 0 || shape.n == 0 || shape.k == 0; }

void DescribeMmad(const Instruction& mmad, const Core& core, Footprint& footprint)
{
    const Multiplication& call = Multiplication::Of(mmad);
    const ProductShape& shape = call.shape;
    if (!footprint.Require({"m", shape.m, 0, kMaxSide}) || !footprint.Require({"n", shape.n, 0, kMaxSide}) ||
        !footprint.Require({"k", shape.k, 0, kMaxSide}) || !DescribeUnitFlag(call.unitFlag, footprint) ||
        (shape.isSparse && !footprint.Require({"kDirectionAlign", static_cast<int64_t>(mmad.scalar), 0, 0})) ||
        IsIdle(shape)) {
        return;
    }
    footprint.TouchFirst("dst", mmad.dst, AccessKind::Write, shape.BytesOfC(), kSumFractalBytes);
    if (call.start == Start::Dst) {
        footprint.TouchFirst("dst", mmad.dst, AccessKind::Read, shape.BytesOfC(), 1);
    }
    footprint.Begin("fm", mmad.src[0], AccessKind::Read, kFractalBytes);
    for (uint32_t row = 0; row < shape.m; row += kLines) {
        footprint.Touch(shape.LineOfA(row, 0), shape.DepthFractals() * (shape.IsGemv() ? kBlockBytes : kFractalBytes));
    }
    footprint.TouchFirst("filter", mmad.src[1], AccessKind::Read, shape.BytesOfB(), kFractalBytes);
    if (call.start == Start::Bias) {
        footprint.TouchFirst("bias", mmad.src[2], AccessKind::Read, shape.n * kSumBytes, kBiasAlignment);
    }
    footprint.writesUndefined = shape.m % kLines != 0 || shape.n % kLines != 0;
    // After the last Mmad of a tile, the next one there waits for the fixpipe.
    footprint.holdsItsPipe = MmadNeedsNoBarrier(shape.m, shape.n) || call.unitFlag == kFlipsUnitFlag;
    footprint.cost.repeats = uint64_t{shape.RowFractals()} * shape.ColumnFractals() * shape.DepthFractals();
    footprint.cost.cyclesPerRepeat = shape.dtype == DType::Float && Hf32Of(shape, core) == Hf32::Off ? 2 : 1;
    footprint.cost.multiplyAdds = uint64_t{shape.m} * shape.n * shape.k;
}

void SpreadBias(const ProductShape& shape, const uint8_t* bias, uint8_t* c)
{
    for (uint32_t column = 0; column < shape.n; column += kLines) {
        uint8_t line[kSumLineBytes] = {};
        std::memcpy(line, bias + column * kSumBytes, std::min(kLines, shape.n - column) * kSumBytes);
        for (uint32_t row = 0; row < shape.RowFractals() * kLines; ++row, c += kSumLineBytes) {
            std::memcpy(c, line, kSumLineBytes);
        }
    }
}

void SaturateSums(float* sums, uint32_t count)
{
#pragma omp simd
    for (uint32_t i = 0; i < count; ++i) {
        const float sum = sums[i];
        sums[i] = sum > FLT_MAX ? FLT_MAX : sum < -FLT_MAX ? -FLT_MAX : sum == sum ? sum : 0.0F;
    }
}

// Reports an index that is missing, or that points past its four elements.
const uint8_t* IndexOfWeights(const Instruction& mmad, Core& core)
{
    const ProductShape& shape = Multiplication::Of(mmad).shape;
    const SparseIndex& indices = core.Attached<SparseIndex>();
    const uint64_t start = mmad.src[1].address.value;
    const uint8_t* index = &indices.bytes[start / 4];
    for (uint32_t weight = 0; weight < shape.KOfB(); weight += 2) {
        for (uint32_t column = 0; column < shape.n; ++column) {
            const uint32_t place = shape.LineOfB(column, weight / kBlockBytes) + weight % kBlockBytes;
            const uint32_t pair = index[place / 4] >> place % 4 * 2;
            const bool isLoaded = indices.isLoaded[(start + place) / kFractalBytes];
            if (!isLoaded || (pair & pair >> 1 & 5) != 0) {
                core.Report({&kSparseIndex, mmad.at,
                             Format("MmadWithSparse has %s for weights %u and %u of column %u",
                                    isLoaded ? "an index of 3" : "no index", weight, weight + 1, column)});
                return index;
            }
        }
    }
    return index;
}

uint64_t ExecuteMmad(const Instruction& mmad, Core& core)
{
    const Multiplication& call = Multiplication::Of(mmad);
    const ProductShape& shape = call.shape;
    // A misaligned operand is a finding already, and the loops read whole elements.
    const uint64_t addresses = mmad.dst.address.value | mmad.src[0].address.value | mmad.src[1].address.value;
    if (IsIdle(shape) || addresses % kBlockBytes != 0) {
        return 0;
    }
    uint8_t* c = core.Local(mmad.dst.address);
    if (call.start == Start::Zero) {
        std::memset(c, 0, shape.BytesOfC());
    } else if (call.start == Start::Bias) {
        SpreadBias(shape, core.Local(mmad.src[2].address), c);
    }
    Accumulate({shape, core.Local(mmad.src[0].address), core.Local(mmad.src[1].address), c, Hf32Of(shape, core),
                shape.isSparse ? IndexOfWeights(mmad, core) : nullptr});
    if (core.registers.saturate && mmad.dst.dtype == DType::Float) {
        SaturateSums(reinterpret_cast<float*>(c), shape.BytesOfC() / kSumBytes);
    }
    return 0;
}

const Operation kMmad = {"Mmad", Unit::Cube, DescribeMmad, ExecuteMmad, FollowProduct};
const Operation kSparseMmad = {"MmadWithSparse", Unit::Cube, DescribeMmad, ExecuteMmad, FollowProduct};

bool StartsFromZero(const AscendC::MmadParams& params) { return params.cmatrixInitVal && !params.isBias; }

// `bias` is null where the sums go on from dst.
void IssueMmad(const Operation& operation, const Operand& dst, const Operand& a, const Operand& b, const Operand* bias,
               const AscendC::MmadParams& params, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const bool isSparse = &operation == &kSparseMmad;
    const bool hasEvenPitch = isSparse || (params.kDirectionAlign && a.dtype == DType::Float);
    const Start start = StartsFromZero(params) ? Start::Zero : bias != nullptr ? Start::Bias : Start::Dst;
    const Multiplication call = {
        {}, {a.dtype, params.m, params.n, params.k, hasEvenPitch, isSparse}, start, params.unitFlag};
    const Instruction mmad = {
        &operation, at, dst, {a, b, bias != nullptr ? *bias : Operand{}}, {}, {}, params.kDirectionAlign, &call};
    if (core.IsCube() && !(RequireIn(core, Space::L0C, dst, "dst", operation.name, at) &&
                           RequireIn(core, Space::L0A, a, "fm", operation.name, at) &&
                           RequireIn(core, Space::L0B, b, "filter", operation.name, at) &&
                           RequireIn(core, Space::Bt, mmad.src[2], "bias", operation.name, at))) {
        return;
    }
    if (!core.IsCube() || !UsesUnitFlags(params.unitFlag) || IsIdle(call.shape) || dst.address.space == Space::None) {
        core.Issue(mmad);
        return;
    }
    UnitFlags& flags = core.Attached<UnitFlags>();
    const UnitFlags::Use use = {operation.name, at, dst.address, params.unitFlag};
    const Range sums = {dst.address.value, dst.address.value + call.shape.BytesOfC()};
    flags.BeforeWriting(core, use, sums);
    core.Issue(mmad);
    flags.AfterWriting(core, use, sums);
}

// Without a tensor for it, the bias lies at the start of its table.
void IssueWithoutBias(const Operation& operation, const Operand& dst, const Operand& a, const Operand& b,
                      const AscendC::MmadParams& params, CallSite at)
{
    const Operand table = {{0, 0, Address::kNoOwner, Space::Bt}, dst.dtype};
    IssueMmad(operation, dst, a, b, params.cmatrixSource ? &table : nullptr, params, at);
}

}  // namespace

void Mmad(const Operand& dst, const Operand& a, const Operand& b, const AscendC::MmadParams& params, CallSite at)
{
    IssueWithoutBias(kMmad, dst, a, b, params, at);
}

void Mmad(const Operand& dst, const Operand& a, const Operand& b, const Operand& bias,
          const AscendC::MmadParams& params, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const bool isDst = bias.address.space == Space::L0C && bias.address.value == dst.address.value;
    if (core.IsCube() && StartsFromZero(params) && !isDst) {
        core.Fault(kBiasIgnored, at, "Mmad starts from zero and not from its bias, since cmatrixInitVal is true");
    }
    IssueMmad(kMmad, dst, a, b, isDst ? nullptr : &bias, params, at);
}

void MmadWithSparse(const Operand& dst, const Operand& a, const Operand& b, const AscendC::MmadParams& params,
                    CallSite at)
{
    IssueWithoutBias(kSparseMmad, dst, a, b, params, at);
}

}  // namespace opsim::cube
