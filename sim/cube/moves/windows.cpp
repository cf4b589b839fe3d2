#include "cube/moves/windows.h"

namespace opsim::moves {
namespace {

void Append(std::vector<Run>& runs, const Run& run, int64_t blockColumns)
{
    if (!runs.empty()) {
        Run& last = runs.back();
        if (last.source == run.source && run.columns == blockColumns && last.row + last.rows == run.row &&
            (run.source != Run::Source::L1 || last.from + last.rows * kBlockBytes == run.from)) {
            last.rows += run.rows;
            return;
        }
    }
    runs.push_back(run);
}

}  // namespace

// The matrix's columns go by blocks of channels, then by the window's taps, then by channel. Channels that do not fill
// a last block lie packed, in the feature map and in the matrix, so a strip has several taps of those.
void Windows::ListRuns(int64_t strip, std::vector<Run>& runs) const
{
    runs.clear();
    const int64_t block = columns.unit;
    const int64_t first = columns.Start(strip / columns.FractalsEach()) + strip % columns.FractalsEach() * block;
    const int64_t pixels = width.size * height.size;
    const int64_t inWholeBlocks = channels / block * block * Taps();
    const bool isPacked = channels % block != 0 && first >= inWholeBlocks;
    const int64_t depth = isPacked ? channels % block : block;
    const int64_t plane = isPacked ? channels / block : first / block / Taps();
    const int64_t firstTap = isPacked ? (first - inWholeBlocks) / depth : first / block % Taps();
    const uint64_t start = base + plane * pixels * kBlockBytes;
    const int64_t rowsEach = rows.FractalsEach() * kFractalRows;
    const bool isPlain = width.IsPlain() && height.IsPlain() && !isPacked && boundary == 0;

    for (int64_t column = 0, tap = firstTap; column < block; column += depth, ++tap) {
        for (int64_t repeat = 0; repeat < rows.repeats; ++repeat) {
            const int64_t top = repeat * rowsEach;
            const int64_t firstPlace = rows.Start(repeat);
            int64_t row = isPlain ? std::clamp<int64_t>(pixels - firstPlace, 0, rows.count) : 0;
            if (row > 0) {
                Append(runs, {Run::Source::L1, top, row, 0, block, start + firstPlace * kBlockBytes}, block);
            }
            for (; row < rows.count; ++row) {
                const int64_t x = width.Pixel((firstPlace + row) % width.Places(), tap % width.window);
                const int64_t y = height.Pixel((firstPlace + row) / width.Places(), tap / width.window);
                const Run::Source source = tap >= Taps()    ? Run::Source::Nothing
                                           : x < 0 || y < 0 ? Run::Source::Padding
                                                            : Run::Source::L1;
                const uint64_t from = start + (y * width.size + x) * depth * bits / 8;
                Append(runs, {source, top + row, 1, column, depth, boundary == 0 ? from : from % boundary}, block);
            }
            const int64_t end = std::min(top + rowsEach, Groups() * GroupRows());
            if (top + row < end) {
                Append(runs, {Run::Source::Nothing, top + row, end - top - row, column, depth, 0}, block);
            }
        }
    }
}

}  // namespace opsim::moves
