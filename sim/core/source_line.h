// The file and line of a call.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "opsim/call_site.h"

namespace opsim {

struct SourceLine {
    constexpr SourceLine(const char* fileName, uint32_t lineNumber) : file(fileName), line(lineNumber) {}
    // Too slow for every instruction. In a library without debug information, the file is the library with the call's
    // offset, and the line is 0.
    SourceLine(CallSite call);

    const char* file;  // lives as long as the process
    uint32_t line;
};

bool operator==(const SourceLine& left, const SourceLine& right);

// One line may hold several calls, and the compiler may copy each.
constexpr bool SameCall(CallSite left, CallSite right) { return left.returnAddress == right.returnAddress; }
inline bool SameLine(CallSite left, CallSite right) { return SameCall(left, right) || SourceLine(left) == right; }

// Whether this is a header of the simulator or of the C++ library, rather than a source of the kernel.
bool IsLibraryFile(const char* file);
// The call itself or, if the compiler has inlined it from such a header, a place on the kernel's line before it. None
// if its whole function is from one.
CallSite PlaceInKernel(CallSite call);

// The file of the library that made the call, and the call's address in that file. No file if there is no library.
std::pair<std::string, uint64_t> PlaceInLibrary(CallSite call);

// The start and end of the part of a loaded library that holds the address. Equal if there is none.
std::pair<uint64_t, uint64_t> SegmentAround(uint64_t address);

struct NamedVariable {
    uint64_t start;
    uint64_t bytes;
    const char* symbol;  // lives as long as the process
};
// By the symbol table of the loaded library that holds the address.
std::optional<NamedVariable> VariableHolding(uint64_t address);

// Holds on to the file of the library with this code, so that its lines are still found once a rebuild has replaced it.
void KeepLinesOf(const void* code);

}  // namespace opsim
