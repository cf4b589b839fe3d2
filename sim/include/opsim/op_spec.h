// What the setters of an OpDef record.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "graph/types.h"

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3, VIRTUAL = 4 };
enum class FormatCheckOption : uint32_t { DEFAULT = 0, STRICT = 1, MAX };
enum class DependScope : uint32_t { ALL = 0, TILING = 1, INVALID_SCOPE };
enum class FollowType : uint32_t { ALL = 0, DTYPE = 1, FORMAT = 2, SHAPE = 3, INVALID_TYPE };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

// The value with which an output is filled before the kernel runs.
struct ScalarVar {
    template <typename Number>
    ScalarVar(ScalarType scalarType, Number value) : type(scalarType), real(static_cast<float>(value))
    {
        if (type != ScalarType::FLOAT32 && type != ScalarType::FLOAT16) {
            integer = static_cast<int64_t>(value);
        }
    }

    ScalarType type;
    float real;
    int64_t integer = 0;
};

}  // namespace ops

namespace opsim {

using AttrValue = std::variant<int64_t, float, bool, std::string, std::vector<int64_t>, std::vector<float>,
                               std::vector<bool>, std::vector<std::vector<int64_t>>>;

constexpr const char* kAttrKinds[] = {"int",      "float",      "bool",      "string",
                                      "list_int", "list_float", "list_bool", "list_list_int"};

// Either one value for each dtype row or, if `combines`, values that go with every row.
template <typename T>
struct Choices {
    std::vector<T> values;
    bool combines = false;
};

struct ParamSpec {
    enum class Passing { Tensor, Scalar, ScalarList };

    std::string name;
    std::string comment;
    ::ops::Option presence = ::ops::REQUIRED;
    Choices<ge::DataType> dtypes;
    Choices<ge::Format> formats;
    ::ops::Option valueDepend = ::ops::IGNORE;
    ::ops::DependScope dependScope = ::ops::DependScope::ALL;
    Passing passing = Passing::Tensor;
    ge::DataType scalarDType = ge::DT_UNDEFINED;
    std::string scalarDTypeOf;
    std::string follows;
    ::ops::FollowType followType = ::ops::FollowType::ALL;
    std::vector<::ops::ScalarVar> initValues;
    uint32_t version = 0;
    bool autoContiguous = false;
    bool ignoreContiguous = false;
    bool shapedByKernel = false;
};

struct AttrSpec {
    std::string name;
    std::string comment;
    AttrValue value;  // the default, and by its alternative the attribute's kind
    uint32_t version = 0;
    bool required = true;
    bool typed = false;
};

}  // namespace opsim
