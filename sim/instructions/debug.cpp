// printf, DumpTensor and assertions.
#include "basic_api/debug.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "basic_api/system.h"
#include "core/rules.h"
#include "core/running_core.h"
#include "core/sizes.h"
#include "core/text.h"
#include "opsim/narrow_floats.h"

namespace opsim {
namespace {

// `flags` is the conversion up to its length modifier, which the argument's own type makes needless.
std::string Convert(const std::string& flags, char conversion, const Printable& argument)
{
    if (conversion == 's' && argument.isText) {
        return Format((flags + 's').c_str(), reinterpret_cast<const char*>(argument.integer));
    }
    if (std::strchr("fFeEgG", conversion) != nullptr) {
        return Format((flags + conversion).c_str(), argument.real);
    }
    if (std::strchr("diuxXo", conversion) != nullptr) {
        return Format((flags + 'l' + conversion).c_str(), argument.integer);
    }
    return conversion == 'c' ? std::string(1, static_cast<char>(argument.integer))
                             : Format("0x%" PRIx64, argument.integer);
}

std::string Render(const Message& message)
{
    std::string text;
    size_t used = 0;
    for (const char* next = message.format; *next != '\0'; ++next) {
        const size_t flags = *next == '%' ? 1 + std::strspn(next + 1, "-+ #.0123456789") : 0;
        const char* conversion = next + flags + std::strspn(next + flags, "hlzjt");
        if (flags > 0 && *conversion == '%') {
            text += *(next = conversion);
        } else if (flags > 0 && *conversion != '\0' && used < message.count) {
            text += Convert(std::string(next, flags), *conversion, message.arguments[used++]);
            next = conversion;
        } else {
            text += *next;
        }
    }
    return text;
}

std::string ElementText(DType dtype, uint64_t bits)
{
    const int unused = 64 - std::min(BitsOf(dtype), 64U);
    switch (dtype) {
        case DType::Half: return Format("%f", static_cast<double>(FromBits<half>(bits)));
        case DType::BFloat16: return Format("%f", static_cast<double>(FromBits<bfloat16_t>(bits)));
        case DType::HiFloat8: return Format("%f", HiFloat8Format::Decode(bits));
        case DType::Float8E5M2: return Format("%f", E5M2Format::Decode(bits));
        case DType::Float8E4M3: return Format("%f", E4M3Format::Decode(bits));
        case DType::Float8E8M0: return Format("%f", E8M0Format::Decode(bits));
        case DType::Float: return Format("%f", FromBits<float>(bits));
        case DType::Double: return Format("%f", FromBits<double>(bits));
        case DType::Int8:
        case DType::Int16:
        case DType::Int32:
        case DType::Int64: return Format("%" PRId64, static_cast<int64_t>(bits << unused) >> unused);
        default: return Format("%" PRIu64, bits);
    }
}

void DescribeDump(const Instruction& dump, const Core&, Footprint& footprint)
{
    footprint.Begin("tensor", dump.src[0], AccessKind::Read,
                    IsLocal(dump.src[0].address.space) ? kAlignedAsItsMemory : 1);
    footprint.Touch(0, dump.lanes.low * ElementBytes(dump.src[0]));
}

// How many of the shape's axes, from the innermost, start anew at this element.
size_t AxesStartingAt(uint64_t index, const AscendC::ShapeInfo& shape)
{
    size_t axes = 0;
    for (uint64_t extent = 1; axes + 1 < shape.shapeDim; ++axes) {
        extent *= shape.shape[shape.shapeDim - 1 - axes];
        if (extent == 0 || index % extent != 0) {
            break;
        }
    }
    return axes;
}

uint64_t ExecuteDump(const Instruction& dump, Core& core)
{
    const Operand& tensor = dump.src[0];
    const auto& shape = *dump.parameters.shape;
    const bool isLocal = IsLocal(tensor.address.space);
    const uint32_t bytes = ElementBytes(tensor);
    const size_t depth = std::max<size_t>(shape.shapeDim, 1);
    RunningCore& printer = RunningCore::Current();
    printer.Print(Format("DumpTensor: desc=%" PRIu64 ", addr=%" PRIx64 ", data_type=%s, position=%s, dump_size=%" PRIu64
                         "\n",
                         dump.scalar, tensor.address.value, NameOf(tensor.dtype),
                         isLocal ? core.kind().MemoryOf(tensor.address.space).name : "GM", dump.lanes.low) +
                  std::string(depth, '['));
    for (uint64_t index = 0; index < dump.lanes.low; ++index) {
        uint64_t bits = 0;
        if (isLocal) {
            std::memcpy(&bits, core.Local(tensor.address, index * bytes), bytes);
        } else {
            core.ReadGlobal(tensor, index * bytes, &bits, bytes);
        }
        const size_t axes = AxesStartingAt(index, shape);
        if (index > 0) {
            printer.Print(axes == 0 ? ", " : std::string(axes, ']') + ",\n" + std::string(axes, '['));
        }
        printer.Print(ElementText(tensor.dtype, bits));
    }
    printer.Print(std::string(depth, ']') + "\n");
    return 0;
}

// Looking at bytes that were never written is what a dump is for, so nothing is consumed.
const Operation kDump = {"DumpTensor", Unit::Scalar, &DescribeDump, &ExecuteDump,
                         [](const Instruction&, const Core&, FlowSink&) {}};
// The scalar unit cannot read a cube core's memories, so these go by way of global memory.
const Operation kDumpByCopy = {kDump.name, Unit::Copy, kDump.describe, kDump.execute, kDump.flow};

}  // namespace

bool IsOnHost() { return CoreOnThisThread() == nullptr; }

void Print(const Message& message) { opsim_printf("%s", Render(message).c_str()); }

void Dump(const Operand& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape, CallSite at)
{
    Instruction dump;
    dump.operation = &kDump;
    if (IsLocal(tensor.address.space) && tensor.address.space != Space::Ub) {
        dump.operation = &kDumpByCopy;
        dump.dst.address.space = Space::Global;
    }
    dump.at = at;
    dump.src[0] = tensor;
    dump.lanes.low = count;
    dump.scalar = label;
    dump.parameters = &shape;
    DrainPipe(PIPE_ALL, at);
    Issue(dump);
    DrainPipe(PIPE_ALL, at);
}

Address AddressToDump(const void* pointer)
{
    const Core& core = Core::Current();
    for (const Space space : {Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::Bt, Space::Fb}) {
        const auto start = reinterpret_cast<uint64_t>(core.Local({0, 0, Address::kNoOwner, space}));
        if (reinterpret_cast<uint64_t>(pointer) - start < core.BytesOf(space)) {
            return LocalAddressOf(pointer, space);
        }
    }
    return PointsIntoUb(pointer) ? UbAddressOf(pointer) : GlobalAddressOf(pointer);
}

void DumpRegister(const uint8_t* values, uint32_t bytes, DType dtype, uint32_t label, uint32_t count)
{
    const uint32_t width = (BitsOf(dtype) + 7) / 8;
    count = std::min(count, bytes / width);
    std::string text;
    for (uint32_t index = 0; index < count; ++index) {
        uint64_t bits = 0;
        std::memcpy(&bits, values + index * width, width);
        text += (index > 0 ? ", " : "") + ElementText(dtype, bits);
    }
    opsim_printf("DumpTensor: desc=%u, data_type=%s, position=REG, dump_size=%u\n[%s]\n", label, NameOf(dtype), count,
                 text.c_str());
}

void FailAssertion(const char* condition, const Message& message, CallSite at)
{
    RunningCore* core = CoreOnThisThread();
    {
        std::string text = Render(message);
        text.erase(text.find_last_not_of('\n') + 1);
        text = Format("%s is false%s%s", condition, text.empty() ? "" : ": ", text.c_str());
        if (core == nullptr) {
            const SourceLine line(at);
            std::fprintf(stderr, "%s:%u: assertion failed: %s\n", line.file, line.line, text.c_str());
            std::abort();
        }
        core->Report({&rules::kAssertion, at, text});
    }
    core->Halt();
}

void FailDebugAssertion(const char* condition)
{
    RunningCore::Current().Fault(rules::kDebugAssertion, OPSIM_CALLER, "%s is false", condition);
}

}  // namespace opsim

using namespace opsim;

int opsim_printf(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = 0;
    if (RunningCore* core = CoreOnThisThread()) {
        const std::string text = FormatList(format, arguments);
        core->Print(text);
        length = static_cast<int>(text.size());
    } else {
        length = std::vprintf(format, arguments);
    }
    va_end(arguments);
    return length;
}

AscendC::ShapeInfo::ShapeInfo(CallSite at, uint8_t rank, const uint32_t dims[], uint8_t originalRank,
                              const uint32_t originalDims[], DataFormat format)
    : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format)
{
    if (std::max(rank, originalRank) > kMaxRank) {
        FailAssertion("a ShapeInfo's rank <= 8", {"", nullptr, 0}, at);
    }
    for (uint8_t axis = 0; axis < kMaxRank; ++axis) {
        shape[axis] = axis < rank ? dims[axis] : 0;
        originalShape[axis] = axis < originalRank ? originalDims[axis] : 0;
    }
}

uint64_t AscendC::GetShapeSize(const ShapeInfo& shapeInfo)
{
    uint64_t size = 1;
    for (uint8_t axis = 0; axis < shapeInfo.shapeDim; ++axis) {
        size *= shapeInfo.shape[axis];
    }
    return size;
}

void opsim::PrintSystemCounter(uint32_t label, CallSite at)
{
    RunningCore::Current().Print(Format("descId is %u, timeStamp is %" PRId64 "\n", label, ReadSystemCounter(at)));
}

void opsim::FailOnTrap(CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.Fault(rules::kAssertion, at, "the kernel called Trap");
    core.Halt();
}
