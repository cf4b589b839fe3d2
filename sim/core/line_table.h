// The line table in the debug information of an ELF file: DWARF 2 to 5, as chapter 6.2 of each describes it.
#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source_line.h"

namespace opsim {

// Empty if the file lacks it.
std::string_view SectionOf(std::string_view elfFile, std::string_view name);

class LineTable {
public:
    // What is missing, compressed or damaged is left out.
    explicit LineTable(std::string_view elfFile);

    // Files are spelled as __FILE__ would give them.
    std::optional<SourceLine> Find(uint64_t address) const;

private:
    class Unit;
    struct Stretch {
        uint64_t begin;
        uint64_t end;
        SourceLine line;
    };

    std::forward_list<std::string> files_;
    std::vector<Stretch> stretches_;  // by address
};

}  // namespace opsim
