// Names and lengths of element types and formats.
#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
public:
    // "DT_FLOAT"; "UNDEFINED" for a number that is no type.
    static AscendString DataTypeToAscendString(const DataType& dtype) { return NameOf(dtype); }
    static std::string DataTypeToSerialString(DataType dtype) { return NameOf(dtype); }
    static DataType AscendStringToDataType(const AscendString& name)
    {
        return Find(name, NameOf, DT_MAX, DT_UNDEFINED);
    }
    static DataType SerialStringToDataType(const std::string& name) { return AscendStringToDataType(name.c_str()); }

    // "ND"; "RESERVED" for a number that is no format.
    static AscendString FormatToAscendString(const Format& format) { return GetFormatName(format); }
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static Format AscendStringToFormat(const AscendString& name)
    {
        return Find(name, GetFormatName, FORMAT_END, FORMAT_RESERVED);
    }
    static Format SerialStringToFormat(const std::string& name) { return AscendStringToFormat(name.c_str()); }
    static Format DataFormatToFormat(const AscendString& name) { return AscendStringToFormat(name); }
    static Format DataFormatToFormat(const std::string& name) { return SerialStringToFormat(name); }

    static bool GetDataTypeLength(DataType dtype, uint32_t& length)
    {
        const int size = GetSizeByDataType(dtype);
        if (size > 0) {
            length = size;
        }
        return size > 0;
    }

private:
    static const char* NameOf(DataType dtype)
    {
#define OPSIM_CASE(name, number, bytes) \
    case number: return "DT_" #name;
        switch (dtype) {
            OPSIM_GE_DATA_TYPES(OPSIM_CASE)
            default: return "UNDEFINED";
        }
#undef OPSIM_CASE
    }

    template <typename Enum>
    static Enum Find(const AscendString& name, const char* (*nameOf)(Enum), Enum end, Enum unknown)
    {
        for (int number = 0; number < static_cast<int>(end); ++number) {
            if (name == nameOf(static_cast<Enum>(number))) {
                return name == "UNDEFINED" ? unknown : static_cast<Enum>(number);
            }
        }
        return unknown;
    }
};

}  // namespace ge
