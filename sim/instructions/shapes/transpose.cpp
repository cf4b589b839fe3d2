// Transposing matrices (Transpose) and lists of sixteen blocks (TransDataTo5HD).
#include "basic_api/transpose.h"

#include "instructions/shapes/extents.h"
#include "instructions/shapes/moves.h"

namespace opsim {
namespace {

using AscendC::TransposeType;

constexpr uint32_t kSide = AscendC::NCHW_CONV_ADDR_LIST_SIZE;

struct Matrices {
    uint64_t count;
    uint64_t rows;
    uint64_t columns;
};

const AscendC::TransposeParamsExt& ParamsOf(const Instruction& in) { return *in.parameters.transpose; }

Matrices MatricesOf(const Instruction& in)
{
    const auto& params = ParamsOf(in);
    const uint64_t plane = uint64_t{params.hSize} * params.wSize;
    switch (params.transposeType) {
        case TransposeType::TRANSPOSE_ND2ND_B16: return {1, kSide, kSide};
        case TransposeType::TRANSPOSE_NCHW2NHWC: return {params.nSize, params.cSize, plane};
        case TransposeType::TRANSPOSE_NHWC2NCHW: return {params.nSize, plane, params.cSize};
        default: return {0, 0, 0};
    }
}

void DescribeTranspose(const Instruction& in, const Core&, Footprint& footprint)
{
    const auto& params = ParamsOf(in);
    const uint32_t size = ElementBytes(in.dst);
    const Matrices matrices = MatricesOf(in);
    const uint64_t bytes = matrices.count * matrices.rows * matrices.columns * size;
    const int64_t plane = int64_t{params.hSize} * params.wSize;
    if (params.transposeType == TransposeType::TRANSPOSE_TYPE_NONE ||
        !footprint.Require({"transposeType (ND2ND_B16, NCHW2NHWC or NHWC2NCHW)", static_cast<int>(params.transposeType),
                            static_cast<int>(TransposeType::TRANSPOSE_ND2ND_B16),
                            static_cast<int>(TransposeType::TRANSPOSE_NHWC2NCHW)})) {
        return;
    }
    if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
        footprint.Require({"sizeof(T)", size, 2, 2});
        footprint.Require({"hSize", params.hSize, kSide, kSide});
        footprint.Require({"wSize", params.wSize, kSide, kSide});
        footprint.cost = {2, 1};
    } else if (footprint.Require({"sizeof(T)", size, 1, 4}) && footprint.Require({"cSize", params.cSize, 0, 4095}) &&
               footprint.Require({"hSize * wSize", plane, 0, 4095, kBlockBytes / size}) && bytes > 0) {
        const uint64_t tiles =
            params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC ? params.cSize + 2 : params.cSize * 2 + 1;
        const uint64_t tileBytes = (size == 1 ? 2 * kSide : kSide) * kBlockBytes;
        TouchFirst(footprint, "sharedTmpBuffer", in.scratch, AccessKind::Scratch, tiles * tileBytes);
        footprint.overlap = Overlap::Disjoint;
        footprint.cost = RoughCost(bytes, 3, 3 * DivideUp(bytes, tiles * tileBytes));
    }
    TouchFirst(footprint, "src", in.src[0], AccessKind::Read, bytes);
    TouchFirst(footprint, "dst", in.dst, AccessKind::Write, bytes);
}

void PlanTranspose(const Instruction& in, const Core&, Moves& moves)
{
    const auto [count, rows, columns] = MatricesOf(in);
    const uint32_t size = ElementBytes(in.dst);
    for (uint64_t first = 0; first < count * rows * columns; first += rows * columns) {
        for (uint64_t column = 0; column < columns; ++column) {
            for (uint64_t row = 0; row < rows; ++row) {
                moves.Copy(in.dst, (first + column * rows + row) * size, in.src[0],
                           (first + row * columns + column) * size, size);
            }
        }
    }
}

// One side of TransDataTo5HD. Of 8-bit elements it takes half a block.
struct BlockListSide {
    BlockListSide(const Instruction& in, uint32_t stride, bool highHalf)
        : repeats(in.parameters.blockLists->params.repeatTimes),
          pitch(stride * kBlockBytes),
          bytes(ElementBytes(in.dst) == 1 ? kSide : kBlockBytes),
          // A lone repeat starts one stride in.
          start((repeats == 1 ? pitch : 0) + (highHalf ? kBlockBytes - bytes : 0))
    {
    }

    void Touch(Footprint& footprint, const char* role, const Operand (&list)[kSide], AccessKind kind) const
    {
        for (Operand block : list) {
            // An entry is one block in each repeat, where an ordinary operand has eight.
            block.blockStride = 0;
            block.repeatStride = pitch / kBlockBytes;
            footprint.Begin(role, block, kind);
            for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
                footprint.Touch(start + repeat * pitch, bytes);
            }
        }
    }

    uint32_t repeats;
    uint64_t pitch;
    uint32_t bytes;
    uint64_t start;
};

void DescribeTransData(const Instruction& in, const Core&, Footprint& footprint)
{
    const auto& [dst, src, params] = *in.parameters.blockLists;
    if (footprint.Require({"sizeof(T)", ElementBytes(in.dst), 1, 4}) && params.repeatTimes > 0) {
        BlockListSide(in, params.srcRepStride, params.srcHighHalf).Touch(footprint, "srcList", src, AccessKind::Read);
        BlockListSide(in, params.dstRepStride, params.dstHighHalf).Touch(footprint, "dstList", dst, AccessKind::Write);
        footprint.cost = {params.repeatTimes, 2};
    }
}

// The source is a matrix of sixteen rows; its transpose fills the destination's blocks in order.
void PlanTransData(const Instruction& in, const Core&, Moves& moves)
{
    const auto& [dst, src, params] = *in.parameters.blockLists;
    const BlockListSide from(in, params.srcRepStride, params.srcHighHalf);
    const BlockListSide to(in, params.dstRepStride, params.dstHighHalf);
    const uint32_t size = ElementBytes(in.dst);
    for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
        uint32_t element = 0;
        for (const Operand& block : dst) {
            for (uint32_t byte = 0; byte < to.bytes; byte += size, ++element) {
                moves.Copy(block, to.start + repeat * to.pitch + byte, src[element % kSide],
                           from.start + repeat * from.pitch + element / kSide * size, size);
            }
        }
    }
}

}  // namespace

namespace ops {

const Operation kTranspose = Mover<PlanTranspose>("Transpose", DescribeTranspose);
const Operation kTransDataTo5HD = Mover<PlanTransData>("TransDataTo5HD", DescribeTransData);

}  // namespace ops
}  // namespace opsim
