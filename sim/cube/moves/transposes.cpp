#include "cube/moves/transposes.h"

#include <cstring>
#include <utility>

namespace opsim::moves {
namespace {

// Transposes a square whose rows have 16 bytes, which every host has registers for. Interleaving the rows of the two
// halves rotates the bits of an element's index by one, so as many rounds as a row's index has bits swap the two.
template <typename T, size_t... lanes>
OPSIM_INLINE void TransposeSquare(uint8_t* to, const uint8_t* from, std::index_sequence<lanes...>)
{
    typedef T Row __attribute__((vector_size(16)));
    constexpr size_t kSide = sizeof...(lanes);
    constexpr Row kLow = {static_cast<T>(lanes / 2 + lanes % 2 * kSide)...};
    constexpr Row kHigh = {static_cast<T>(lanes / 2 + lanes % 2 * kSide + kSide / 2)...};
    Row rows[kSide];
    (std::memcpy(&rows[lanes], from + lanes * kBlockBytes, sizeof(Row)), ...);
#pragma GCC unroll 4
    for (size_t round = 1; round < kSide; round *= 2) {
        const Row mixed[] = {
            __builtin_shuffle(rows[lanes / 2], rows[lanes / 2 + kSide / 2], lanes % 2 ? kHigh : kLow)...};
        ((rows[lanes] = mixed[lanes]), ...);
    }
    (std::memcpy(to + lanes * kBlockBytes, &rows[lanes], sizeof(Row)), ...);
}

template <typename T>
void TransposeSlab(uint8_t* to, const uint8_t* from)
{
    constexpr uint64_t kSide = 16 / sizeof(T);
    for (uint64_t column = 0; column < SlabColumns(sizeof(T) * 8); column += kSide) {
        for (uint64_t row = 0; row < SlabRows(sizeof(T) * 8); row += kSide) {
            TransposeSquare<T>(to + column * kBlockBytes + row * sizeof(T),
                               from + row * kBlockBytes + column * sizeof(T), std::make_index_sequence<kSide>());
        }
    }
}

void TransposeNibbles(uint8_t* to, const uint8_t* from)
{
    for (uint64_t row = 0; row < SlabRows(4); row += 2) {
        for (uint64_t column = 0; column < SlabColumns(4); column += 2) {
            const uint8_t upper = from[row * kBlockBytes + column / 2];
            const uint8_t lower = from[(row + 1) * kBlockBytes + column / 2];
            to[column * kBlockBytes + row / 2] = (upper & 0x0F) | lower << 4;
            to[(column + 1) * kBlockBytes + row / 2] = upper >> 4 | (lower & 0xF0);
        }
    }
}

}  // namespace

SlabTransposer TransposerOf(uint32_t bits)
{
    return bits == 4    ? &TransposeNibbles
           : bits == 8  ? &TransposeSlab<uint8_t>
           : bits == 16 ? &TransposeSlab<uint16_t>
                        : &TransposeSlab<uint32_t>;
}

void FollowTransposed(FlowSink& sink, BitPlace dst, BitPlace src, uint64_t rows, uint64_t columns, uint32_t bits)
{
    std::vector<Range> undefined;
    sink.ListUndefined(src, (rows - 1) * kBlockBits + columns * bits, undefined);
    const uint64_t pitch = kBlockBits / bits;
    for (const Range range : undefined) {
        const uint64_t first = (range.begin - src.bit) / bits;
        const uint64_t end = (range.end - src.bit + bits - 1) / bits;
        for (uint64_t column = 0; column < columns; ++column) {
            const uint64_t firstRow = (first + pitch - 1 - column) / pitch;
            const uint64_t endRow = (end + pitch - 1 - column) / pitch;
            if (firstRow < endRow) {
                sink.Mix({dst.space, dst.bit + column * kBlockBits + firstRow * bits}, (endRow - firstRow) * bits,
                         {src.space, src.bit + firstRow * kBlockBits + column * bits}, bits);
            }
        }
    }
}

}  // namespace opsim::moves
