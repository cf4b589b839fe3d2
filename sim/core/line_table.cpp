#include "core/line_table.h"

#include <elf.h>

#include <algorithm>
#include <cstring>

namespace opsim {
namespace {

// The standard's numbers, of what bears on addresses, files and lines.
enum class Opcode : uint8_t {
    Extended = 0,
    Copy = 1,
    AdvancePc = 2,
    AdvanceLine = 3,
    SetFile = 4,
    ConstAddPc = 8,
    FixedAdvancePc = 9,
};
enum class ExtendedOpcode : uint8_t { EndSequence = 1, SetAddress = 2 };
enum class Content : uint64_t { Path = 1, DirectoryIndex = 2 };
enum class Form : uint64_t {
    Data2 = 0x05,
    Data4 = 0x06,
    Data8 = 0x07,
    String = 0x08,
    Block = 0x09,
    Data1 = 0x0B,
    Strp = 0x0E,
    Udata = 0x0F,
    Data16 = 0x1E,
    LineStrp = 0x1F,
};

}  // namespace

// Takes values from the front of some bytes. Past their end it gives zeros, so damage cannot lead it astray.
class Cursor {
public:
    explicit Cursor(std::string_view bytes, uint64_t start = 0) : rest_(bytes) { Bytes(start); }

    bool empty() const { return rest_.empty(); }

    std::string_view Bytes(uint64_t count)
    {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <typename T>
    T Fixed()
    {
        T value = {};
        Bytes(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
        return value;
    }

    uint64_t Leb128(bool isSigned = false)
    {
        uint64_t value = 0;
        for (uint32_t shift = 0; shift < 64; shift += 7) {
            const auto byte = Fixed<uint8_t>();
            value |= uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) {
                return isSigned && byte >= 0x40 ? value | UINT64_MAX << shift << 7 : value;
            }
        }
        return value;
    }

    std::string_view Text()
    {
        const std::string_view text = Bytes(rest_.find('\0'));
        Bytes(1);
        return text;
    }

private:
    std::string_view rest_;
};

namespace {

}  // namespace

std::string_view SectionOf(std::string_view elfFile, std::string_view name)
{
    const auto elf = Cursor(elfFile).Fixed<Elf64_Ehdr>();
    const auto headerOf = [&](uint64_t index) {
        return Cursor(elfFile, elf.e_shoff + index * sizeof(Elf64_Shdr)).Fixed<Elf64_Shdr>();
    };
    const uint64_t names = headerOf(elf.e_shstrndx).sh_offset;
    for (uint64_t index = 0; index < elf.e_shnum; ++index) {
        const Elf64_Shdr section = headerOf(index);
        if (Cursor(elfFile, names + section.sh_name).Text() == name && (section.sh_flags & SHF_COMPRESSED) == 0) {
            return Cursor(elfFile, section.sh_offset).Bytes(section.sh_size);
        }
    }
    return {};
}

// The part of one translation unit: a header that lists files, and a program that walks through addresses and lines.
class LineTable::Unit {
public:
    Unit(LineTable& table, std::string_view elfFile, std::string_view bytes)
        : table_(table), elfFile_(elfFile), program_(bytes)
    {
        const auto version = program_.Fixed<uint16_t>();
        program_.Bytes(version >= 5 ? 2 : 0);  // the sizes of addresses and of segment selectors
        Cursor header(program_.Bytes(program_.Fixed<uint32_t>()));
        instructionBytes_ = header.Fixed<uint8_t>();
        header.Bytes(version >= 4 ? 2 : 1);  // operations in an instruction, and whether rows are statements
        lineBase_ = header.Fixed<int8_t>();
        lineRange_ = header.Fixed<uint8_t>();
        firstSpecial_ = header.Fixed<uint8_t>();
        operandCounts_ = header.Bytes(firstSpecial_ - 1);
        if (version == 5) {
            ReadDescribedFiles(header);
        } else if (version >= 2 && version <= 4) {
            ReadPlainFiles(header);
        }
    }

    void Run()
    {
        while (lineRange_ != 0 && !program_.empty()) {
            const auto opcode = program_.Fixed<uint8_t>();
            if (opcode >= firstSpecial_) {
                AdvanceAs(opcode);
                row_.line += lineBase_ + (opcode - firstSpecial_) % lineRange_;
                AddRow();
                continue;
            }
            switch (Opcode{opcode}) {
                case Opcode::Extended: RunExtended(Cursor(program_.Bytes(program_.Leb128()))); break;
                case Opcode::Copy: AddRow(); break;
                case Opcode::AdvancePc: row_.address += program_.Leb128() * instructionBytes_; break;
                case Opcode::AdvanceLine: row_.line += program_.Leb128(true); break;
                case Opcode::SetFile: row_.file = program_.Leb128(); break;
                case Opcode::ConstAddPc: AdvanceAs(UINT8_MAX); break;
                case Opcode::FixedAdvancePc: row_.address += program_.Fixed<uint16_t>(); break;
                default:
                    for (auto left = Cursor(operandCounts_, opcode - 1).Fixed<uint8_t>(); left > 0; --left) {
                        program_.Leb128();
                    }
            }
        }
    }

private:
    struct Row {
        uint64_t address = 0;
        uint64_t file = 1;
        uint64_t line = 1;
    };
    struct Entry {
        std::string_view path;
        uint64_t directory = 0;
    };

    void AddFile(const std::vector<Entry>& directories, Entry file)
    {
        std::string directory(file.directory < directories.size() ? directories[file.directory].path : "");
        // The first is the compiler's working directory. Once -ffile-prefix-map has made it relative, it leads nowhere.
        if (file.path.substr(0, 1) == "/" || (file.directory == 0 && directory.substr(0, 1) != "/")) {
            directory.clear();
        }
        directory += directory.empty() || directory.back() == '/' ? "" : "/";
        files_.push_back(table_.files_.emplace_front(directory.append(file.path)).c_str());
    }

    // Before DWARF 5, both lists count from 1.
    void ReadPlainFiles(Cursor& header)
    {
        std::vector<Entry> directories(1);
        for (std::string_view path; !(path = header.Text()).empty();) {
            directories.push_back({path});
        }
        AddFile(directories, {});
        for (std::string_view path; !(path = header.Text()).empty();) {
            AddFile(directories, {path, header.Leb128()});
            header.Leb128();  // its time
            header.Leb128();  // its size
        }
    }

    void ReadDescribedFiles(Cursor& header)
    {
        const std::vector<Entry> directories = ReadEntries(header);
        for (const Entry& file : ReadEntries(header)) {
            AddFile(directories, file);
        }
    }

    std::vector<Entry> ReadEntries(Cursor& header) const
    {
        std::vector<std::pair<Content, Form>> fields(header.Fixed<uint8_t>());
        for (auto& [content, form] : fields) {
            content = Content{header.Leb128()};
            form = Form{header.Leb128()};
        }
        std::vector<Entry> entries;
        for (uint64_t left = header.Leb128(); left > 0 && !header.empty() && !fields.empty(); --left) {
            Entry& entry = entries.emplace_back();
            for (const auto& [content, form] : fields) {
                if (content == Content::Path) {
                    entry.path = ReadPath(header, form);
                } else if (const uint64_t number = ReadNumber(header, form); content == Content::DirectoryIndex) {
                    entry.directory = number;
                }
            }
        }
        return entries;
    }

    std::string_view ReadPath(Cursor& header, Form form) const
    {
        if (form == Form::String) {
            return header.Text();
        }
        const std::string_view strings = SectionOf(elfFile_, form == Form::LineStrp ? ".debug_line_str" : ".debug_str");
        return Cursor(strings, header.Fixed<uint32_t>()).Text();
    }

    // What is no number is skipped.
    static uint64_t ReadNumber(Cursor& header, Form form)
    {
        switch (form) {
            case Form::Data1: return header.Fixed<uint8_t>();
            case Form::Data2: return header.Fixed<uint16_t>();
            case Form::Data4:
            case Form::Strp:
            case Form::LineStrp: return header.Fixed<uint32_t>();
            case Form::Data8: return header.Fixed<uint64_t>();
            case Form::Udata: return header.Leb128();
            case Form::Data16: return header.Bytes(16), 0;
            case Form::Block: return header.Bytes(header.Leb128()), 0;
            default: return header.Text(), 0;
        }
    }

    void AdvanceAs(uint8_t special) { row_.address += (special - firstSpecial_) / lineRange_ * instructionBytes_; }

    void RunExtended(Cursor operation)
    {
        const auto opcode = operation.Fixed<ExtendedOpcode>();
        if (opcode == ExtendedOpcode::EndSequence) {
            AddRow();
            row_ = {};
            previous_.reset();
        } else if (opcode == ExtendedOpcode::SetAddress) {
            row_.address = operation.Fixed<uint64_t>();
            // The linker leaves the rows of a function that it has discarded, at address 0.
            isDiscarded_ = previous_ ? isDiscarded_ : row_.address == 0;
        }
    }

    void AddRow()
    {
        if (previous_ && !isDiscarded_ && previous_->address < row_.address && previous_->file < files_.size()) {
            const SourceLine line(files_[previous_->file], static_cast<uint32_t>(previous_->line));
            table_.stretches_.push_back({previous_->address, row_.address, line});
        }
        previous_ = row_;
    }

    LineTable& table_;
    std::string_view elfFile_;
    Cursor program_;
    uint8_t instructionBytes_;
    int8_t lineBase_;
    uint8_t lineRange_;
    uint8_t firstSpecial_;
    std::string_view operandCounts_;
    std::vector<const char*> files_;
    Row row_;
    std::optional<Row> previous_;
    bool isDiscarded_ = false;
};

LineTable::LineTable(std::string_view elfFile)
{
    for (Cursor units(SectionOf(elfFile, ".debug_line")); !units.empty();) {
        // The largest lengths stand for 64-bit DWARF, which no kernel is large enough to need.
        if (const auto bytes = units.Fixed<uint32_t>(); bytes < 0xFFFFFFF0) {
            Unit(*this, elfFile, units.Bytes(bytes)).Run();
        } else {
            units.Bytes(units.Fixed<uint64_t>());
        }
    }
    std::sort(stretches_.begin(), stretches_.end(),
              [](const Stretch& a, const Stretch& b) { return a.begin < b.begin; });
}

std::optional<SourceLine> LineTable::Find(uint64_t address) const
{
    const auto after = std::partition_point(stretches_.begin(), stretches_.end(),
                                            [&](const Stretch& stretch) { return stretch.begin <= address; });
    if (after == stretches_.begin() || address >= after[-1].end) {
        return std::nullopt;
    }
    return after[-1].line;
}

}  // namespace opsim
