#include "core/block_locals.h"

#include <link.h>

#include <algorithm>

// Of the ELF ABI: a library's number and an offset give an address in this thread's copy, which it makes if need be.
extern "C" void* __tls_get_addr(const size_t* libraryAndOffset);

namespace opsim {
namespace {

// By this alignment, qualifiers.h tells such variables from a program's other thread-local ones.
constexpr size_t kBlockLocalAlignment = 256;

thread_local Range runningCoresLocals = {};

struct ThreadLocalImage {
    uintptr_t code;  // any address in the library
    size_t library = 0;
    const uint8_t* values = nullptr;
    size_t givenBytes = 0;  // zeros follow
    size_t bytes = 0;
};

int FindThreadLocalImage(dl_phdr_info* library, size_t, void* argument)
{
    auto& image = *static_cast<ThreadLocalImage*>(argument);
    const auto *first = library->dlpi_phdr, *last = first + library->dlpi_phnum;
    const bool holdsCode = std::any_of(first, last, [&](const auto& segment) {
        return segment.p_type == PT_LOAD && image.code - library->dlpi_addr - segment.p_vaddr < segment.p_memsz;
    });
    for (const auto* segment = first; holdsCode && segment != last; ++segment) {
        if (segment->p_type == PT_TLS && segment->p_align >= kBlockLocalAlignment) {
            const auto* values = reinterpret_cast<const uint8_t*>(library->dlpi_addr + segment->p_vaddr);
            image = {image.code, library->dlpi_tls_modid, values, segment->p_filesz, segment->p_memsz};
        }
    }
    return holdsCode;
}

}  // namespace

BlockLocals::BlockLocals(const Launch& launch)
    : shape_(launch.shape),
      ofVectors_(shape_.vectors != 0 ? AreaOf(launch.entry) : Area{}),
      ofCubes_(shape_.cubes != 0 ? AreaOf(launch.cubeEntry) : Area{})
{
}

BlockLocals::Area BlockLocals::AreaOf(KernelEntry entry)
{
    ThreadLocalImage image = {reinterpret_cast<uintptr_t>(entry)};
    dl_iterate_phdr(&FindThreadLocalImage, &image);
    if (image.bytes == 0) {
        return {};
    }
    const size_t place[] = {image.library, 0};
    Area area = {static_cast<uint8_t*>(__tls_get_addr(place)), std::vector<uint8_t>(image.bytes)};
    std::copy_n(image.values, image.givenBytes, area.initial.begin());
    return area;
}

Range BlockLocals::OnThisThread() { return runningCoresLocals; }

const BlockLocals::Area& BlockLocals::Exchange(uint32_t core)
{
    const Area& area = shape_.IsCube(core) ? ofCubes_ : ofVectors_;
    std::vector<uint8_t>& values = aside_.try_emplace(core, area.initial).first->second;
    std::swap_ranges(values.begin(), values.end(), area.start);
    return area;
}

void BlockLocals::Enter(uint32_t core)
{
    if (!empty()) {
        const Area& area = Exchange(core);
        const auto start = reinterpret_cast<uint64_t>(area.start);
        runningCoresLocals = {start, start + area.initial.size()};
    }
}

void BlockLocals::Leave(uint32_t core)
{
    if (!empty()) {
        Exchange(core);
        runningCoresLocals = {};
    }
}

void BlockLocals::Forget(uint32_t core) { aside_.erase(core); }

}  // namespace opsim
