// The parts of the OpDef builders that are worth compiling once.
#include "register/op_def.h"

namespace opsim {
namespace {

template <typename Def>
Def& Named(std::list<Def>& defs, const char* name)
{
    for (Def& def : defs) {
        if (def.spec.name == name) {
            return def;
        }
    }
    return defs.emplace_back(name);
}

}  // namespace

ParamDefs::ParamDefs() = default;
ParamDefs::ParamDefs(const ParamDefs&) = default;
ParamDefs& ParamDefs::operator=(const ParamDefs&) = default;
ParamDefs::~ParamDefs() = default;
ops::OpParamDef& ParamDefs::Input(const char* name) { return Named(inputs, name); }
ops::OpParamDef& ParamDefs::Output(const char* name) { return Named(outputs, name); }

}  // namespace opsim

namespace ops {

OpParamDef& OpParamDef::DataType(const DTypes& dtypes)
{
    return Set(spec.dtypes, opsim::Choices<ge::DataType>{dtypes});
}
OpParamDef& OpParamDef::Format(const Formats& formats)
{
    return Set(spec.formats, opsim::Choices<ge::Format>{formats});
}

OpAttrDef& OpAttrDef::Default(const opsim::AttrValue& value) { return Set(spec.value, value).Set(spec.typed, true); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return Default(value); }
OpAttrDef& OpAttrDef::Float(float value) { return Default(value); }
OpAttrDef& OpAttrDef::Bool(bool value) { return Default(value); }
OpAttrDef& OpAttrDef::String(const char* value) { return Default(std::string(value)); }
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& value) { return Default(value); }
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& value) { return Default(value); }
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& value) { return Default(value); }
OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& value) { return Default(value); }

OpAICoreConfig::OpAICoreConfig() = default;

OpAICoreConfig::OpAICoreConfig(const char*)
{
    DynamicCompileStaticFlag(true).DynamicFormatFlag(true).DynamicRankSupportFlag(true).DynamicShapeSupportFlag(true);
    NeedCheckSupportFlag(false).PrecisionReduceFlag(true);
}

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value)
{
    settings[key] = value;
    return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc) { return Set(configs[soc], OpAICoreConfig(soc)); }
OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, OpAICoreConfig& config) { return Set(configs[soc], config); }

OpDef::OpDef(const char* opType) : type(opType) {}
OpDef::OpDef(const OpDef&) = default;
OpDef& OpDef::operator=(const OpDef&) = default;
OpDef::~OpDef() = default;
OpAttrDef& OpDef::Attr(const char* name) { return opsim::Named(attrs, name); }

}  // namespace ops
