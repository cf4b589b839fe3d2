// LoadImageToLocal: a crop of an image, converted and padded on its way into the L1.
#include <array>
#include <cstring>

#include "core/running_core.h"
#include "core/sizes.h"
#include "cube/load_image.h"
#include "cube/moves/rules.h"
#include "instructions/cube_paths.h"

namespace opsim::moves {
namespace {

using AscendC::AippInputFormat;
using Colour = std::array<int32_t, 3>;

enum ImagePadding : uint32_t { kConstant, kNearest, kBlock, kMirror };

// Which pixel of a crop lies at a place, counted from the crop's start. Negative for the constant.
int64_t PixelAt(int64_t place, int64_t size, int64_t before, int64_t after, uint32_t mode)
{
    if (place >= 0 && place < size) {
        return place;
    }
    switch (mode) {
        case kNearest: return place < 0 ? 0 : size - 1;
        case kBlock: return place < 0 ? place + before : place - after;
        case kMirror: return place < 0 ? -1 - place : 2 * size - 1 - place;
        default: return -1;
    }
}

struct ImageLoad : ChipRecord {
    bool Is(AippInputFormat format) const { return source.format == format; }
    uint64_t Planes() const { return Is(AippInputFormat::YUV420SP_U8) ? 2 : 1; }
    // Those of the second plane belong to a square of four pixels.
    uint64_t PixelBytes(uint64_t plane) const
    {
        return plane == 1 ? 2 : Is(AippInputFormat::XRGB8888_U8) ? 4 : Is(AippInputFormat::RGB888_U8) ? 3 : 1;
    }
    uint64_t From(uint64_t plane, uint64_t x, uint64_t y) const
    {
        return (((crop.vertStartPos + y) >> plane) * (crop.srcHorizSize >> plane) +
                ((crop.horizStartPos + x) >> plane)) *
               PixelBytes(plane);
    }
    int64_t Rows() const { return source.steps.singleLineParams.isSingleLineCopy ? 1 : crop.vertSize; }
    int64_t PaddedRows() const { return crop.topPadSize + Rows() + crop.botPadSize; }
    int64_t PaddedColumns() const { return crop.leftPadSize + crop.horizSize + crop.rightPadSize; }
    uint64_t Channels() const { return Is(AippInputFormat::YUV400_U8) ? 1 : 3; }
    uint64_t ResultBytes() const { return BitsOf(source.result) / 8; }
    uint64_t DstPixelBytes() const
    {
        return source.steps.cPaddingParams.cPaddingMode == 0 ? kBlockBytes : 4 * ResultBytes();
    }

    // With each pixel's offset in dst and its place in the crop, which is negative for constant padding.
    template <typename Visit>
    void ForEachPixel(Visit visit) const
    {
        const uint32_t mode = source.steps.paddingParams.paddingMode;
        for (int64_t row = 0; row < PaddedRows(); ++row) {
            for (int64_t column = 0; column < PaddedColumns(); ++column) {
                visit((row * PaddedColumns() + column) * DstPixelBytes(),
                      PixelAt(column - crop.leftPadSize, crop.horizSize, crop.leftPadSize, crop.rightPadSize, mode),
                      PixelAt(row - crop.topPadSize, Rows(), crop.topPadSize, crop.botPadSize, mode));
            }
        }
    }

    const ImageSource& source;
    const AscendC::LoadImageToLocalParams& crop;
};

const ImageLoad& ImageOf(const Instruction& load) { return *static_cast<const ImageLoad*>(load.parameters.record); }

bool RequireImage(const ImageLoad& image, Footprint& footprint)
{
    const AscendC::LoadImageToLocalParams& crop = image.crop;
    const uint32_t mode = image.source.steps.paddingParams.paddingMode;
    const auto chromaUnit = static_cast<int64_t>(image.Planes());
    const int64_t sideways = mode >= kBlock ? std::min<int64_t>(crop.horizSize, 32) : 32;
    const int64_t upwards = mode >= kBlock ? std::min<int64_t>(image.Rows(), 32) : mode == kConstant ? 0 : 32;
    for (const Limit& limit : std::initializer_list<Limit>{
             {"horizSize", crop.horizSize, 2, 4095},
             {"vertSize", image.source.steps.singleLineParams.isSingleLineCopy ? 2 : crop.vertSize, 2, 4095},
             {"horizStartPos", crop.horizStartPos, 0, 4095, 2},
             {"vertStartPos", crop.vertStartPos, 0, 4095, chromaUnit},
             {"srcHorizSize", crop.srcHorizSize, 2, 4095, chromaUnit},
             {"paddingMode", mode, kConstant, kMirror},
             {"cPaddingMode", image.source.steps.cPaddingParams.cPaddingMode, 0, 1},
             {"topPadSize", crop.topPadSize, 0, upwards},
             {"botPadSize", crop.botPadSize, 0, upwards},
             {"leftPadSize", crop.leftPadSize, 0, sideways},
             {"rightPadSize", crop.rightPadSize, 0, sideways}}) {
        footprint.Require(limit);
    }
    return footprint.brokenLimits.empty();
}

void DescribeImage(const Instruction& load, const Core&, Footprint& footprint)
{
    const ImageLoad& image = ImageOf(load);
    if (!RequireImage(image, footprint)) {
        return;
    }
    footprint.cost.repeats = image.Rows();
    footprint.TouchFirst("dst", load.dst, AccessKind::Write,
                         image.PaddedRows() * image.PaddedColumns() * image.DstPixelBytes());
    const uint32_t alignment = image.Is(AippInputFormat::XRGB8888_U8) ? 4 : image.Planes();
    for (uint64_t plane = 0; plane < image.Planes(); ++plane) {
        footprint.Begin(plane == 0 ? "src0" : "src1", load.src[plane], AccessKind::Read, alignment);
        for (int64_t y = 0; y < image.Rows(); y += plane + 1) {
            const uint64_t from = image.From(plane, 0, y);
            footprint.Touch(from, image.From(plane, image.crop.horizSize - 1, y) + image.PixelBytes(plane) - from);
        }
    }
}

Colour ReadColour(const Instruction& load, const Core& core, int64_t x, int64_t y)
{
    const ImageLoad& image = ImageOf(load);
    uint8_t bytes[4] = {};
    for (uint64_t plane = 0; plane < image.Planes(); ++plane) {
        core.ReadGlobal(load.src[plane], image.From(plane, x, y), bytes + plane, image.PixelBytes(plane));
    }
    const AscendC::AippSwapParams& swaps = image.source.steps.swapParams;
    const uint8_t* kept = bytes + (image.Is(AippInputFormat::XRGB8888_U8) && swaps.isSwapAX);
    Colour colour = {kept[0], kept[1], kept[2]};
    if (image.PixelBytes(0) >= 3 && swaps.isSwapRB) {
        std::swap(colour[0], colour[2]);
    } else if (image.Planes() == 2 && swaps.isSwapUV) {
        std::swap(colour[1], colour[2]);
    }
    return colour;
}

// The matrix has eight bits of fraction.
Colour ConvertColour(const Colour& in, const AscendC::AippColorSpaceConvParams& csc)
{
    const auto mix = [&](int32_t first, int32_t second, int32_t third, int32_t bias) {
        const int32_t sum =
            first * (in[0] - csc.cscBiasIn0) + second * (in[1] - csc.cscBiasIn1) + third * (in[2] - csc.cscBiasIn2);
        return std::clamp((sum >> 8) + bias, 0, UINT8_MAX);
    };
    return {mix(csc.cscMatrixR0C0, csc.cscMatrixR0C1, csc.cscMatrixR0C2, csc.cscBiasOut0),
            mix(csc.cscMatrixR1C0, csc.cscMatrixR1C1, csc.cscMatrixR1C2, csc.cscBiasOut1),
            mix(csc.cscMatrixR2C0, csc.cscMatrixR2C1, csc.cscMatrixR2C2, csc.cscBiasOut2)};
}

uint64_t ResultBits(const ImageSource& source, int32_t value, uint64_t channel)
{
    const AscendC::AippDataTypeConvParams& dtc = source.steps.dtcParams;
    const int32_t centred = value - std::array{dtc.dtcMeanCh0, dtc.dtcMeanCh1, dtc.dtcMeanCh2}[channel];
    if (source.result == DType::Int8) {
        return static_cast<uint8_t>(std::clamp(centred, INT8_MIN, INT8_MAX));
    }
    const float least = std::array{dtc.dtcMinCh0, dtc.dtcMinCh1, dtc.dtcMinCh2}[channel];
    const float scale = std::array{dtc.dtcVarCh0, dtc.dtcVarCh1, dtc.dtcVarCh2}[channel];
    return ToBits(half((centred - least) * scale));
}

uint64_t ExecuteImage(const Instruction& load, Core& core)
{
    const ImageLoad& image = ImageOf(load);
    const AscendC::AippParams<uint64_t>& steps = image.source.steps;
    const uint64_t constants[] = {steps.paddingParams.paddingValueCh0, steps.paddingParams.paddingValueCh1,
                                  steps.paddingParams.paddingValueCh2, steps.paddingParams.paddingValueCh3};
    image.ForEachPixel([&](uint64_t to, int64_t x, int64_t y) {
        const bool isConstant = x < 0 || y < 0;
        Colour colour = isConstant ? Colour{} : ReadColour(load, core, x, y);
        if (steps.cscParams.isEnableCsc) {
            colour = ConvertColour(colour, steps.cscParams);
        }
        for (uint64_t channel = 0; channel < image.DstPixelBytes() / image.ResultBytes(); ++channel) {
            const uint64_t bits = channel >= (isConstant ? std::size(constants) : image.Channels())
                                      ? steps.cPaddingParams.cPaddingValue
                                  : isConstant ? constants[channel]
                                               : ResultBits(image.source, colour[channel], channel);
            std::memcpy(core.Local(load.dst.address, to + channel * image.ResultBytes()), &bits, image.ResultBytes());
        }
    });
    return 0;
}

void FollowImage(const Instruction& load, const Core&, FlowSink& sink)
{
    const ImageLoad& image = ImageOf(load);
    // The byte X is dropped.
    const bool hasX = image.Is(AippInputFormat::XRGB8888_U8);
    const uint64_t skipped = hasX && image.source.steps.swapParams.isSwapAX;
    image.ForEachPixel([&](uint64_t to, int64_t x, int64_t y) {
        for (uint64_t plane = 0; plane < image.Planes() && x >= 0 && y >= 0; ++plane) {
            sink.Mix(PlaceOf(load.dst, to * 8), image.Channels() * image.ResultBytes() * 8,
                     PlaceOf(load.src[plane], (image.From(plane, x, y) + skipped) * 8),
                     (image.PixelBytes(plane) - hasX) * 8);
        }
    });
}

const Operation kLoadImage = {"LoadImageToLocal", Unit::Copy, &DescribeImage, &ExecuteImage, &FollowImage};

}  // namespace
}  // namespace opsim::moves

namespace opsim {

void SetImageSource(const ImageSource& source) { Core::Current().Attached<ImageSource>() = source; }

void LoadImage(const Operand& dst, const AscendC::LoadImageToLocalParams& params, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (LeavesItToTheCube(core)) {
        return;
    }
    const ImageSource& source = core.Attached<ImageSource>();
    if (source.result != dst.dtype) {
        return core.Fault(moves::kLoadNotSetUp, at,
                          "LoadImageToLocal follows no SetAippFunctions with an AippParams<%s>", NameOf(dst.dtype));
    }
    if (!LiesIn(dst, {Space::L1})) {
        return RefuseMove(moves::kLoadImage.name, dst, source.planes[0], at);
    }
    const moves::ImageLoad image = {{}, source, params};
    Issue({&moves::kLoadImage, at, dst, {source.planes[0], source.planes[1]}, {}, {}, 0, &image});
}

}  // namespace opsim
