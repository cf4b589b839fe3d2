// The arithmetic of Mmad, in the best vector code that the host has. Integers are multiplied as floats too: the sum of
// a line stays below 2^24, and so is exact.
#include "cube/mmad/product.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "instructions/float_loops.h"

namespace opsim::cube {
namespace {

template <typename T, uint32_t kLanes>
struct VectorOf {
    typedef T Type __attribute__((vector_size(kLanes * sizeof(T)), aligned(1), may_alias));
};

// An instruction set holds a tile of sums in its registers: kRows rows of kVectors vectors.
template <bool kFuses>
struct PortableTile {
    static constexpr uint32_t kLanes = 4, kRows = 2, kVectors = 4;
    using Floats = VectorOf<float, kLanes>::Type;

    static void MultiplyAdd(Floats& sum, float left, const Floats& right)
    {
        sum = kFuses ? Floats{__builtin_fmaf(left, right[0], sum[0]), __builtin_fmaf(left, right[1], sum[1]),
                              __builtin_fmaf(left, right[2], sum[2]), __builtin_fmaf(left, right[3], sum[3])}
                     : left * right + sum;
    }
};

#ifdef __x86_64__
#define OPSIM_WITH_FMA __attribute__((target("avx2,fma")))
#define OPSIM_WITH_AVX512 __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,prefer-vector-width=512")))

struct Avx2Tile {
    static constexpr uint32_t kLanes = 8, kRows = 4, kVectors = 2;
    using Floats = VectorOf<float, kLanes>::Type;

    OPSIM_WITH_FMA static void MultiplyAdd(Floats& sum, float left, const Floats& right)
    {
        sum = __builtin_ia32_vfmaddps256(left - Floats{}, right, sum);
    }
};

struct Avx512Tile {
    static constexpr uint32_t kLanes = 16, kRows = 8, kVectors = 2;
    using Floats = VectorOf<float, kLanes>::Type;

    OPSIM_WITH_AVX512 static void MultiplyAdd(Floats& sum, float left, const Floats& right)
    {
        constexpr int kCurrentRounding = 4;
        sum = __builtin_ia32_vfmaddps512_mask(left - Floats{}, right, sum, -1, kCurrentRounding);
    }
};
#endif

// Keeps 11 bits of each fraction.
void RoundToHf32(float* values, uint32_t count, Hf32 mode)
{
    constexpr uint32_t kDropped = 0xFFF;
    const uint32_t evenBit = mode == Hf32::TiesToEven;
#pragma omp simd
    for (uint32_t i = 0; i < count; ++i) {
        const auto bits = BitCast<uint32_t>(values[i]);
        const uint32_t rounded = (bits + kDropped / 2 + (bits >> 12 & evenBit)) & ~kDropped;
        values[i] = BitCast<float>(values[i] == values[i] ? rounded : bits);
    }
}

template <uint32_t kDepth>
void WidenLines(const Product& product, const uint8_t* from, float* to, uint32_t lines)
{
    const uint32_t count = lines * kDepth;
    const auto* bytes = reinterpret_cast<const int8_t*>(from);
    if constexpr (kDepth == 8) {
        std::memcpy(to, from, count * sizeof(float));
        if (product.hf32 != Hf32::Off) {
            RoundToHf32(to, count, product.hf32);
        }
    } else if constexpr (kDepth == 16) {
        product.shape.dtype == DType::Half
            ? HostFloatLoops().widenHalf(reinterpret_cast<const Half*>(from), to, count)
            : HostFloatLoops().widenBFloat16(reinterpret_cast<const BFloat16*>(from), to, count);
    } else if constexpr (kDepth == 32) {
#pragma omp simd
        for (size_t i = 0; i < count; ++i) {
            to[i] = bytes[i];
        }
    } else {
#pragma omp simd
        for (size_t i = 0; i < count / 2; ++i) {
            to[2 * i] = static_cast<float>(((bytes[i] & 15) ^ 8) - 8);
            to[2 * i + 1] = static_cast<float>(bytes[i] >> 4);
        }
    }
}

// Gives the fractal that a dense B would have. Of four places, the first weight has one of the first three, and the
// second one of the last three.
__attribute__((noinline)) void SpreadWeights(const Product& product, uint32_t column, uint32_t step, float* to)
{
    constexpr uint32_t kWeights = kBlockBytes / 2;
    std::fill_n(to, kLines * kBlockBytes, 0.0F);
    for (uint32_t line = 0; line < kLines; ++line, to += kBlockBytes) {
        const uint32_t first = product.shape.LineOfB(column + line, step / 2) + step % 2 * kWeights;
        for (uint32_t weight = 0; weight < kWeights; ++weight) {
            const uint32_t index = product.index[(first + weight) / 4] >> weight % 4 * 2 & 3;
            to[weight / 2 * 4 + (weight % 2 + index) % 4] += static_cast<int8_t>(product.b[first + weight]);
        }
    }
}

// Exchanges one bit of the row's number with that bit of the lane's, then each lower one.
template <uint32_t kBit, typename Floats, size_t... kLane>
void TransposeSquare(Floats* rows, std::index_sequence<kLane...> lanes)
{
    constexpr uint32_t kLanes = sizeof...(kLane);
    using Order = typename VectorOf<int32_t, kLanes>::Type;
    constexpr Order kFirst = {(kLane & kBit ? kLane - kBit + kLanes : kLane)...};
    constexpr Order kSecond = {(kLane & kBit ? kLane + kLanes : kLane + kBit)...};
#pragma GCC unroll 8
    for (uint32_t pair = 0; pair < kLanes / 2; ++pair) {
        const uint32_t row = pair + pair / kBit * kBit;
        const Floats first = rows[row];
        rows[row] = __builtin_shuffle(first, rows[row + kBit], kFirst);
        rows[row + kBit] = __builtin_shuffle(first, rows[row + kBit], kSecond);
    }
    if constexpr (kBit > 1) {
        TransposeSquare<kBit / 2>(rows, lanes);
    }
}

template <typename Tile, uint32_t kDepth>
struct Multiplier {
    using Floats = typename VectorOf<float, Tile::kLanes>::Type;
    static constexpr uint32_t kWidth = Tile::kLanes * Tile::kVectors;
    static constexpr uint32_t kFractalsAcross = kWidth / kLines;
    static constexpr uint32_t kFractalFloats = kLines * kDepth;

    static void Run(const Product& product, float* a, float* panel)
    {
        const ProductShape& shape = product.shape;
        const uint32_t rows = shape.IsGemv() ? Tile::kRows : shape.RowFractals() * kLines;
        const uint32_t steps = shape.DepthFractals();
        WidenA(product, a);
        alignas(64) uint8_t spare[Tile::kRows * kSumLineBytes] = {};  // for the part of a tile that C lacks
        for (uint32_t column = 0; column < shape.n; column += kWidth) {
            for (uint32_t part = 0; part < kFractalsAcross; ++part) {
                const uint32_t own = column + part * kLines;
                PackColumns(product, own < shape.n ? own : column, panel + part * kLines);
            }
            for (uint32_t row = 0; row < rows; row += Tile::kRows) {
                uint8_t* c[kFractalsAcross];
                for (uint32_t part = 0; part < kFractalsAcross; ++part) {
                    const uint32_t own = column + part * kLines;
                    c[part] = own < shape.n ? product.c + shape.PlaceInC(row, own) : spare;
                }
                AddTile(a + (row / kLines * steps * kLines + row % kLines) * kDepth, panel, shape.k, c);
            }
        }
    }

    // The fractals keep their order.
    static void WidenA(const Product& product, float* to)
    {
        const ProductShape& shape = product.shape;
        const uint32_t steps = shape.DepthFractals();
        const uint32_t lines = shape.IsGemv() ? 1 : steps * kLines;
        const uint32_t parts = shape.IsGemv() ? steps : shape.RowFractals();
        for (uint32_t part = 0; part < parts; ++part) {
            if (shape.IsGemv()) {
                std::fill_n(to, Tile::kRows * kDepth, 0.0F);
            }
            const uint32_t from = shape.IsGemv() ? shape.LineOfA(0, part) : shape.LineOfA(part * kLines, 0);
            WidenLines<kDepth>(product, product.a + from, to, lines);
            to += std::max(lines, kLines) * kDepth;
        }
    }

    // A panel has a row of kWidth floats for each k.
    static void PackColumns(const Product& product, uint32_t column, float* panel)
    {
        constexpr uint32_t kSide = std::min(Tile::kLanes, kDepth);
        using Side = typename VectorOf<float, kSide>::Type;
        const ProductShape& shape = product.shape;
        for (uint32_t step = 0, steps = shape.DepthFractals(); step < steps; ++step, panel += kDepth * kWidth) {
            alignas(64) float wide[kFractalFloats];
            if (kDepth == kBlockBytes && shape.isSparse) {
                SpreadWeights(product, column, step, wide);
            } else {
                WidenLines<kDepth>(product, product.b + shape.LineOfB(column, step), wide, kLines);
            }
            for (uint32_t square = 0; square < kFractalFloats / kSide / kSide; ++square) {
                const uint32_t line = square % (kLines / kSide) * kSide;
                const uint32_t depth = square / (kLines / kSide) * kSide;
                typedef float Row __attribute__((vector_size(sizeof(Side))));
                Row rows[kSide];
#pragma GCC unroll 16
                for (uint32_t i = 0; i < kSide; ++i) {
                    rows[i] = *reinterpret_cast<const Side*>(wide + (line + i) * kDepth + depth);
                }
                TransposeSquare<kSide / 2>(rows, std::make_index_sequence<kSide>());
#pragma GCC unroll 16
                for (uint32_t i = 0; i < kSide; ++i) {
                    *reinterpret_cast<Side*>(panel + (depth + i) * kWidth + line) = rows[i];
                }
            }
        }
    }

    static void AddTile(const float* a, const float* panel, uint32_t k, uint8_t* const* c)
    {
        constexpr uint32_t kSums = Tile::kRows * Tile::kVectors;
        for (uint32_t done = 0; done < k; done += kDepth, a += kFractalFloats) {
            Floats sums[kSums];
#pragma GCC unroll 16
            for (uint32_t sum = 0; sum < kSums; ++sum) {
                sums[sum] = Floats{};
            }
            const float* left = a;
            const float* const end = a + std::min(kDepth, k - done);
            do {
#pragma GCC unroll 16
                for (uint32_t sum = 0; sum < kSums; ++sum) {
                    Tile::MultiplyAdd(sums[sum], left[sum / Tile::kVectors * kDepth],
                                      reinterpret_cast<const Floats*>(panel)[sum % Tile::kVectors]);
                }
                panel += kWidth;
            } while (++left != end);
#pragma GCC unroll 16
            for (uint32_t sum = 0; sum < kSums; ++sum) {
                const uint32_t column = sum % Tile::kVectors * Tile::kLanes;
                Add(sums[sum], c[column / kLines] + sum / Tile::kVectors * kSumLineBytes + column % kLines * kSumBytes);
            }
        }
    }

    // Integers saturate.
    static void Add(const Floats& sum, uint8_t* c)
    {
        if constexpr (kDepth <= 16) {
            *reinterpret_cast<Floats*>(c) += sum;
        } else {
            using Signed = typename VectorOf<int32_t, Tile::kLanes>::Type;
            using Unsigned = typename VectorOf<uint32_t, Tile::kLanes>::Type;
            const Signed old = *reinterpret_cast<Signed*>(c);
            const Signed added = __builtin_convertvector(sum, Signed);
            const Signed total = (Signed)((Unsigned)old + (Unsigned)added);
            const Signed overflows = ((old ^ total) & (added ^ total)) >> 31;
            *reinterpret_cast<Signed*>(c) = (total & ~overflows) | ((old >> 31 ^ INT32_MAX) & overflows);
        }
    }
};

template <typename Tile>
void MultiplyWith(const Product& product, float* a, float* panel)
{
    switch (product.shape.Depth()) {
        case 8: return Multiplier<Tile, 8>::Run(product, a, panel);
        case 16: return Multiplier<Tile, 16>::Run(product, a, panel);
        case 32: return Multiplier<Tile, 32>::Run(product, a, panel);
        default: return Multiplier<Tile, 64>::Run(product, a, panel);
    }
}

// Flattening compiles all that they call for their instruction set.
__attribute__((flatten)) void MultiplyPortably(const Product& product, float* a, float* panel)
{
#ifndef __FP_FAST_FMAF
    // This host would fuse by a call. Products of the other types are exact, and need no fusing.
    if (product.shape.dtype != DType::Float && product.shape.dtype != DType::BFloat16) {
        return MultiplyWith<PortableTile<false>>(product, a, panel);
    }
#endif
    MultiplyWith<PortableTile<true>>(product, a, panel);
}

#ifdef __x86_64__
OPSIM_WITH_FMA __attribute__((flatten)) void MultiplyInAvx2(const Product& product, float* a, float* panel)
{
    MultiplyWith<Avx2Tile>(product, a, panel);
}

OPSIM_WITH_AVX512 __attribute__((flatten)) void MultiplyInAvx512(const Product& product, float* a, float* panel)
{
    MultiplyWith<Avx512Tile>(product, a, panel);
}
#endif

auto* ChooseMultiplier()
{
    switch (BestHostIsa()) {
#ifdef __x86_64__
        case HostIsa::Avx512: return MultiplyInAvx512;
        case HostIsa::Avx2: return MultiplyInAvx2;
#endif
        default: return MultiplyPortably;
    }
}

}  // namespace

void Accumulate(const Product& product)
{
    struct alignas(64) Line {
        float values[kLines];
    };
    static auto* const multiply = ChooseMultiplier();
    thread_local std::vector<Line> room;
    const ProductShape& shape = product.shape;
    const size_t depth = shape.DepthFractals() * shape.Depth();
    const size_t linesOfA = shape.RowFractals() * depth;
    room.resize(std::max(room.size(), linesOfA + 2 * depth));
    multiply(product, reinterpret_cast<float*>(room.data()), reinterpret_cast<float*>(room.data() + linesOfA));
}

}  // namespace opsim::cube
