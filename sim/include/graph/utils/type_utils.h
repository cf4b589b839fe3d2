// Names and lengths of element types and formats.
#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
public:
    // "DT_FLOAT"; "UNDEFINED" for a number that is no type.
    static std::string DataTypeToSerialString(DataType dtype);
    static AscendString DataTypeToAscendString(const DataType& dtype);
    static DataType SerialStringToDataType(const std::string& name);
    static DataType AscendStringToDataType(const AscendString& name);

    // "ND"; "RESERVED" for a number that is no format.
    static std::string FormatToSerialString(Format format);
    static AscendString FormatToAscendString(const Format& format);
    static Format SerialStringToFormat(const std::string& name);
    static Format AscendStringToFormat(const AscendString& name);
    static Format DataFormatToFormat(const std::string& name);
    static Format DataFormatToFormat(const AscendString& name);

    static bool GetDataTypeLength(DataType dtype, uint32_t& length);
};

}  // namespace ge
