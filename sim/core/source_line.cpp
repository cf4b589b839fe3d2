// Finding the library that a call came from, and asking its line table.
#include "core/source_line.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <forward_list>
#include <map>

#include "core/line_table.h"
#include "core/monitor.h"
#include "core/text.h"

namespace opsim {
namespace {

// The code of a loaded library or of the program.
struct Image {
    bool Holds(uintptr_t address) const { return address >= begin && address < end; }

    uintptr_t begin;
    uintptr_t end;
    uintptr_t bias;  // from an address in its file to that in memory
    std::string path;
    std::string_view file = {};
    std::optional<LineTable> lines = {};
    std::map<uintptr_t, std::string> namesWithoutLine = {};
};

Monitor imageMonitor;

std::string_view MapFile(const std::string& path)
{
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return {};
    }
    const auto bytes = static_cast<size_t>(lseek(file, 0, SEEK_END));
    void* mapping = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return mapping == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(mapping), bytes);
}

std::optional<Image> FindImage(uintptr_t address)
{
    struct Search {
        uintptr_t address;
        std::optional<Image> found;
    } search = {address, {}};
    dl_iterate_phdr(
        [](dl_phdr_info* library, size_t, void* argument) {
            auto& [wanted, found] = *static_cast<Search*>(argument);
            for (int index = 0; index < library->dlpi_phnum && !found; ++index) {
                const ElfW(Phdr)& segment = library->dlpi_phdr[index];
                const uintptr_t begin = library->dlpi_addr + segment.p_vaddr;
                if (segment.p_type == PT_LOAD && wanted - begin < segment.p_memsz) {
                    found = {begin, begin + segment.p_memsz, library->dlpi_addr,
                             *library->dlpi_name != '\0' ? library->dlpi_name : "/proc/self/exe"};
                }
            }
            return found ? 1 : 0;
        },
        &search);
    return search.found;
}

// Kernels are never unloaded, and a stream may still run while the program exits, so no image is ever forgotten.
Image* ImageOf(uintptr_t address)
{
    static auto* const images = new std::forward_list<Image>;
    for (Image& image : *images) {
        if (image.Holds(address)) {
            return &image;
        }
    }
    std::optional<Image> image = FindImage(address);
    if (!image) {
        return nullptr;
    }
    image->file = MapFile(image->path);
    return &images->emplace_front(std::move(*image));
}

SourceLine LineOf(CallSite call)
{
    if (call.returnAddress == nullptr) {
        return {"the kernel's entry", 0};
    }
    // The return address itself may belong to the next line.
    const uintptr_t address = reinterpret_cast<uintptr_t>(call.returnAddress) - 1;
    const Locked locked(imageMonitor);
    Image* image = ImageOf(address);
    if (image == nullptr) {
        return {"code outside any library", 0};
    }
    if (!image->lines) {
        image->lines.emplace(image->file);
    }
    const uintptr_t offset = address - image->bias;
    if (const std::optional<SourceLine> line = image->lines->Find(offset)) {
        return *line;
    }
    const auto name = image->namesWithoutLine.emplace(offset, Format("%s+0x%" PRIxPTR, image->path.c_str(), offset));
    return {name.first->second.c_str(), 0};
}

}  // namespace

SourceLine::SourceLine(CallSite call) : SourceLine(LineOf(call)) {}

bool operator==(const SourceLine& left, const SourceLine& right)
{
    return left.line == right.line && std::strcmp(left.file, right.file) == 0;
}

bool IsLibraryFile(const char* file)
{
    constexpr const char* kPlaces[] = {"/ascendc/basic_api/", "/ascendc/adv_api/",  "/ascendc/op_kernel/math_util.h",
                                       "/ascendc/ascend950/", "/ascendc/simt_api/", "/ascendc/c_api/",
                                       "/ascendc/cube/",      "/ascendc/matmul/",   "/include/opsim/",
                                       "/include/c++/"};
    return std::any_of(std::begin(kPlaces), std::end(kPlaces),
                       [&](const char* place) { return std::strstr(file, place) != nullptr; });
}

CallSite PlaceInKernel(CallSite call)
{
    const auto isInLibrary = [](const char* code) { return IsLibraryFile(LineOf({code}).file); };
    const auto* code = static_cast<const char*>(call.returnAddress);
    if (!isInLibrary(code)) {
        return call;
    }
    const auto* function = static_cast<const char*>(_Unwind_FindEnclosingFunction(const_cast<char*>(code)));
    if (function == nullptr || isInLibrary(function + 1)) {
        return {};
    }
    while (isInLibrary(code)) {
        --code;
    }
    return {code};
}

std::pair<std::string, uint64_t> PlaceInLibrary(CallSite call)
{
    const uintptr_t address = reinterpret_cast<uintptr_t>(call.returnAddress) - 1;
    const Locked locked(imageMonitor);
    const Image* image = call.returnAddress != nullptr ? ImageOf(address) : nullptr;
    return {image != nullptr ? image->path : "", image != nullptr ? address - image->bias : 0};
}

std::pair<uint64_t, uint64_t> SegmentAround(uint64_t address)
{
    const std::optional<Image> image = FindImage(address);
    return {image ? image->begin : 0, image ? image->end : 0};
}

std::optional<NamedVariable> VariableHolding(uint64_t address)
{
    const Locked locked(imageMonitor);
    const Image* image = ImageOf(address);
    const std::string_view symbols = image != nullptr ? SectionOf(image->file, ".symtab") : std::string_view();
    for (size_t at = 0; at + sizeof(Elf64_Sym) <= symbols.size(); at += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol;
        std::memcpy(&symbol, &symbols[at], sizeof(symbol));
        const uint64_t start = image->bias + symbol.st_value;
        if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && address - start < symbol.st_size) {
            return NamedVariable{start, symbol.st_size, SectionOf(image->file, ".strtab").data() + symbol.st_name};
        }
    }
    return std::nullopt;
}

void KeepLinesOf(const void* code)
{
    const Locked locked(imageMonitor);
    ImageOf(reinterpret_cast<uintptr_t>(code));
}

}  // namespace opsim
