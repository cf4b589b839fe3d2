// LoadData in its 3D form, and its registers.
#include "core/running_core.h"
#include "cube/load_calls.h"
#include "cube/moves/pattern.h"
#include "cube/moves/rules.h"
#include "cube/moves/windows.h"
#include "instructions/cube_paths.h"

namespace opsim::moves {
namespace {

constexpr int64_t kMinBoundary = 1024;

struct FeatureMap {
    Axis width;
    Axis height;
};

struct WindowRegisters {
    std::optional<FeatureMap> maps[2];  // left and right
    std::optional<uint64_t> padding;
    AscendC::LoadDataRepeatParam repeats;
    uint64_t boundary = 0;
};

WindowRegisters& RegistersOfWindows() { return Core::Current().Attached<WindowRegisters>(); }

// Kept between instructions, to spare allocations.
struct WindowScratch {
    std::vector<Run> runs;
    std::vector<Range> read;
    std::vector<uint8_t> strip;
};

const Windows& WindowsOf(const Instruction& load) { return *static_cast<const Windows*>(load.parameters.record); }

bool IsEmptyLoad(const Windows& load)
{
    return load.width.size == 0 || load.height.size == 0 || load.channels == 0 || load.Taps() == 0 ||
           load.rows.Fractals() == 0 || load.columns.Fractals() == 0;
}

// An extent may end within a fractal only if that is the matrix's last.
Limit ExtentLimit(const char* name, const Span& span, int64_t total, bool isFree)
{
    const bool reachesLast = span.first + span.FractalsEach() * span.unit >= total;
    return {name, span.count, 0, UINT16_MAX, isFree || reachesLast ? 1 : span.unit};
}

bool RequireWindows(const Windows& load, Footprint& footprint)
{
    const int64_t block = load.columns.unit;
    const int64_t rest = load.channels % block;
    const bool packsRest = rest * load.bits >= 32 && rest >= 4 && (rest & (rest - 1)) == 0;
    const auto boundary = static_cast<int64_t>(load.boundary);
    for (const Limit& limit : std::initializer_list<Limit>{
             {"l1H", load.height.size, 0, INT16_MAX},
             {"l1W", load.width.size, 0, INT16_MAX},
             {"channelSize", load.channels, 0, UINT16_MAX, packsRest ? 1 : block},
             {"kStartPt", load.columns.first, 0, UINT16_MAX, block},
             {"mStartPt", load.rows.first, 0, INT16_MAX},
             {"strideW", load.width.stride, 1, 63},
             {"strideH", load.height.stride, 1, 63},
             {"enSmallK", load.isSmallK, 0, 0},
             {"repeatMode", load.repeatMode, 0, 1},
             {"filterW (dilated, within the padded l1W)", load.width.Reach(), 1, load.width.Padded()},
             {"filterH (dilated, within the padded l1H)", load.height.Reach(), 1, load.height.Padded()},
             {"the boundary", boundary, boundary == 0 ? 0 : kMinBoundary, UINT32_MAX, kBlockBytes},
             {"src's address", static_cast<int64_t>(load.base), 0, boundary == 0 ? UINT32_MAX : boundary - 1}}) {
        if (!footprint.Require(limit)) {
            return false;
        }
    }
    return footprint.Require(
               ExtentLimit("kExtension", load.columns, load.channels * load.Taps(), load.mayEndAnywhere)) &&
           footprint.Require(ExtentLimit("mExtension", load.rows, load.width.Places() * load.height.Places(),
                                         load.mayEndAnywhere || load.bits == 32));
}

// From the manual's table of the cube's theoretical performance.
uint32_t CyclesPerFractal(const Windows& load)
{
    const int64_t stride = load.width.stride;
    const int64_t lines = std::min<int64_t>(load.height.Places(), DivideUp(kFractalRows, load.width.Places()));
    const bool isFast = stride == 1 || stride == 2 || stride == 4 || stride == 8;
    const int64_t intoA = isFast ? std::min<int64_t>(2 * stride + (lines > 1 ? lines : 0), 16) : 16;
    return intoA + (load.order == Windows::Order::Zn ? 2 : 0);
}

void TouchWritten(const Windows& load, uint64_t bytes, Footprint& footprint)
{
    const int64_t strips = load.columns.Fractals();
    if (strips * load.Groups() * load.GroupBytes() == bytes) {
        return footprint.Touch(0, bytes);
    }
    for (int64_t group = 0; group < load.Groups(); ++group) {
        for (int64_t strip = 0; strip < strips; ++strip) {
            footprint.Touch(load.To(strip, group), load.GroupBytes());
        }
    }
}

// Windows that overlap read each pixel many times.
void TouchOnce(std::vector<Range>& read, uint64_t base, Footprint& footprint)
{
    const auto isBefore = [](Range a, Range b) { return a.begin < b.begin; };
    if (!std::is_sorted(read.begin(), read.end(), isBefore)) {
        std::sort(read.begin(), read.end(), isBefore);
    }
    uint64_t reached = 0;
    for (const Range range : read) {
        const uint64_t begin = std::max(range.begin, reached);
        reached = std::max(range.end, reached);
        footprint.Touch(begin - base, reached - begin);
    }
}

uint64_t RowBytesOf(const Run& run, uint32_t bits) { return run.columns * bits / 8; }

void DescribeWindows(const Instruction& instruction, const Core& core, Footprint& footprint)
{
    const Windows& load = WindowsOf(instruction);
    if (IsEmptyLoad(load) || !RequireWindows(load, footprint)) {
        return;
    }
    const uint64_t reach = load.To(load.columns.Fractals() - 1, load.Groups() - 1) + load.GroupBytes();
    if (reach > core.BytesOf(instruction.dst.address.space)) {
        return footprint.TouchFirst("dst", instruction.dst, AccessKind::Write, reach);
    }
    footprint.cost.repeats = DivideUp(reach, kFractalBytes);
    footprint.cost.cyclesPerRepeat = CyclesPerFractal(load);
    footprint.Begin("dst", instruction.dst, AccessKind::Write);
    TouchWritten(load, reach, footprint);

    WindowScratch& scratch = core.Attached<WindowScratch>();
    scratch.read.clear();
    for (int64_t strip = 0; strip < load.columns.Fractals(); ++strip) {
        load.ListRuns(strip, scratch.runs);
        for (const Run& run : scratch.runs) {
            if (run.source == Run::Source::L1) {
                scratch.read.push_back(
                    {run.from, run.from + (run.rows - 1) * kBlockBytes + RowBytesOf(run, load.bits)});
            } else {
                footprint.writesUndefined |= run.source == Run::Source::Nothing || !load.padding;
            }
        }
    }
    if (!scratch.read.empty()) {
        footprint.Begin("src", instruction.src[0], AccessKind::Read);
        TouchOnce(scratch.read, load.base, footprint);
    }
}

// The rows of a strip, one after the other.
const uint8_t* Gather(const Windows& load, int64_t strip, const uint8_t* l1, WindowScratch& scratch)
{
    load.ListRuns(strip, scratch.runs);
    if (scratch.runs.size() == 1 && scratch.runs[0].source == Run::Source::L1) {
        return l1 + scratch.runs[0].from;
    }
    scratch.strip.resize(load.RowsOfStrip() * kBlockBytes);
    for (const Run& run : scratch.runs) {
        const uint64_t bytes = RowBytesOf(run, load.bits);
        const int64_t together = bytes == kBlockBytes ? run.rows : 1;
        for (int64_t row = 0; row < run.rows; row += together) {
            uint8_t* to = &scratch.strip[(run.row + row) * kBlockBytes + run.column * load.bits / 8];
            if (run.source == Run::Source::L1) {
                std::memcpy(to, l1 + run.from, bytes * together);
            } else {
                const bool hasValue = run.source == Run::Source::Padding && load.padding;
                FillWith(to, bytes * together, hasValue ? *load.padding : UINT64_MAX, load.bits);
            }
        }
    }
    return scratch.strip.data();
}

uint64_t ExecuteWindows(const Instruction& instruction, Core& core)
{
    const Windows& load = WindowsOf(instruction);
    if (IsEmptyLoad(load)) {
        return 0;
    }
    WindowScratch& scratch = core.Attached<WindowScratch>();
    const uint8_t* const l1 = core.Local({0, 0, Address::kNoOwner, instruction.src[0].address.space});
    const SlabTransposer move = load.order == Windows::Order::Zz ? &CopyFractal : TransposerOf(load.bits);
    const int64_t groups = load.Groups();
    const uint64_t groupBytes = load.GroupBytes();
    const uint64_t pitch = load.To(0, 1);
    for (int64_t strip = 0; strip < load.columns.Fractals(); ++strip) {
        const uint8_t* from = Gather(load, strip, l1, scratch);
        uint8_t* to = core.Local(instruction.dst.address, load.To(strip, 0));
        for (int64_t group = 0; group < groups; ++group) {
            move(to + group * pitch, from + group * groupBytes);
        }
    }
    return 0;
}

// `part` lies within one group, which starts at `dst`.
void FollowPart(const Windows& load, const Run& part, BitPlace dst, BitPlace src, FlowSink& sink)
{
    const bool transposes = load.order != Windows::Order::Zz;
    const int64_t lines = transposes ? part.columns : part.rows;
    const uint64_t lineBits = (transposes ? part.rows : part.columns) * load.bits;
    dst.bit +=
        transposes ? part.column * kBlockBits + part.row * load.bits : part.row * kBlockBits + part.column * load.bits;
    if (part.source != Run::Source::L1) {
        const int64_t together = lineBits == kBlockBits ? lines : 1;
        for (int64_t line = 0; line < lines; line += together) {
            sink.Undefine({dst.space, dst.bit + line * kBlockBits}, together * lineBits);
        }
    } else if (transposes) {
        FollowTransposed(sink, dst, src, part.rows, part.columns, load.bits);
    } else {
        sink.Map(dst, 1, src, 1, lines * lineBits);
    }
}

void FollowWindows(const Instruction& instruction, const Core& core, FlowSink& sink)
{
    const Windows& load = WindowsOf(instruction);
    std::vector<Run>& runs = core.Attached<WindowScratch>().runs;
    const int64_t groupRows = load.GroupRows();
    for (int64_t strip = 0; strip < load.columns.Fractals(); ++strip) {
        load.ListRuns(strip, runs);
        for (const Run& run : runs) {
            if (run.source == Run::Source::Padding && load.padding) {
                continue;
            }
            Run part = run;
            for (int64_t row = run.row; row < run.row + run.rows; row += part.rows) {
                part.row = row % groupRows;
                part.rows = std::min(groupRows - part.row, run.row + run.rows - row);
                FollowPart(load, part, PlaceOf(instruction.dst, load.To(strip, row / groupRows) * 8),
                           {instruction.src[0].address.space, (run.from + (row - run.row) * kBlockBytes) * 8}, sink);
            }
        }
    }
}

const Operation kLoad3D = {"LoadData", Unit::Copy, &DescribeWindows, &ExecuteWindows, &FollowWindows};

// Empty, after a finding if need be, when this core is not to make the load.
std::optional<Windows> Prepare(const Operand& dst, const Operand& src, bool transposes, CallSite at)
{
    const uint32_t bits = BitsOf(dst.dtype);
    const Windows::Order order = dst.address.space == Space::L0B ? Windows::Order::Zn
                                 : transposes                    ? Windows::Order::TransposedZz
                                                                 : Windows::Order::Zz;
    const bool hasPath = LiesIn(src, {Space::L1}) && LiesIn(dst, {Space::L0A, Space::L0B});
    if (!hasPath || (order != Windows::Order::Zz && bits < 16)) {
        RefuseMove("LoadData in its 3D form", dst, src, at, hasPath ? "transpose" : "move");
        return {};
    }
    if (LeavesItToTheCube(Core::Current())) {
        return {};
    }
    return Windows{{}, src.address.value, bits, order, 0, {1}, {1}, {0, 0, kFractalRows}, {0, 0, C0Of(dst.dtype)}};
}

void IssueWindows(const Operand& dst, const Operand& src, const Windows& load, CallSite at)
{
    Issue({&kLoad3D, at, dst, {src}, {}, {}, 0, &load});
}

}  // namespace
}  // namespace opsim::moves

namespace opsim {

void SetFeatureMap(uint16_t height, uint16_t width, const uint8_t* pads, bool isRight)
{
    moves::RegistersOfWindows().maps[isRight] = {{width, pads[0], pads[1]}, {height, pads[2], pads[3]}};
}

void SetLoadPadding(uint64_t bits) { moves::RegistersOfWindows().padding = bits; }
void SetLoadRepeats(const AscendC::LoadDataRepeatParam& repeats) { moves::RegistersOfWindows().repeats = repeats; }
void SetLoadBoundary(uint64_t bytes) { moves::RegistersOfWindows().boundary = bytes; }

void LoadWindows(const Operand& dst, const Operand& src, const AscendC::LoadData3DParamsV2Pro& params, CallSite at)
{
    std::optional<moves::Windows> load = moves::Prepare(dst, src, params.enTranspose, at);
    if (!load) {
        return;
    }
    const moves::WindowRegisters& registers = moves::RegistersOfWindows();
    const std::optional<moves::FeatureMap>& map = registers.maps[params.fMatrixCtrl];
    if (!map) {
        return RunningCore::Current().Fault(moves::kLoadNotSetUp, at,
                                            "LoadData takes its feature map from a register that this kernel has not "
                                            "set with SetFmatrix and FMATRIX_%s",
                                            params.fMatrixCtrl ? "RIGHT" : "LEFT");
    }
    const auto slide = [&](moves::Axis axis, int byte, bool isLonger) {
        axis.stride = params.filterConfig >> byte * 8 & 0xFF;
        axis.window = (params.filterConfig >> (byte + 2) * 8 & 0xFF) + (isLonger ? 256 : 0);
        axis.dilation = params.filterConfig >> (byte + 4) * 8 & 0xFF;
        return axis;
    };
    load->width = slide(map->width, 0, params.filterSizeW);
    load->height = slide(map->height, 1, params.filterSizeH);
    load->channels = params.channelSize;
    load->columns.count = params.extConfig & 0xFFFF;
    load->rows.count = params.extConfig >> 16 & 0xFFFF;
    load->columns.first = params.extConfig >> 32 & 0xFFFF;
    load->rows.first = params.extConfig >> 48;
    moves::Span& repeated = registers.repeats.repeatMode == 0 ? load->rows : load->columns;
    repeated.repeats = registers.repeats.repeatTime;
    repeated.repeatStride = registers.repeats.repeatStride;
    load->repeatMode = registers.repeats.repeatMode;
    load->boundary = registers.boundary;
    load->padding = registers.padding;
    load->isSmallK = params.enSmallK;
    moves::IssueWindows(dst, src, *load, at);
}

void LoadTile(const Operand& dst, const Operand& src, const NzTile& tile, CallSite at)
{
    if (std::optional<moves::Windows> load = moves::Prepare(dst, src, tile.transposes, at)) {
        load->width.size = tile.srcRows;
        load->rows.first = tile.firstRow;
        load->rows.count = tile.rows;
        load->columns.first = tile.firstColumn;
        load->columns.count = tile.columns;
        load->channels = tile.firstColumn + load->columns.Fractals() * load->columns.unit;
        load->padding = 0;
        load->mayEndAnywhere = true;
        moves::IssueWindows(dst, src, *load, at);
    }
}

}  // namespace opsim
