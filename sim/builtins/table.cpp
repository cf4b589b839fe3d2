#include "builtins/table.h"

#include <sstream>

namespace opsim::builtins {
namespace {

std::map<std::string, Rule>& Table()
{
    static auto& table = *new std::map<std::string, Rule>;
    return table;
}

}  // namespace

Row::Row(const char* types, const Rule& rule)
{
    std::istringstream names(types);
    for (std::string type; std::getline(names >> std::ws, type, ',');) {
        Table().emplace(type, rule);
    }
}

const Rule* FindRule(const std::string& type)
{
    const auto found = Table().find(type);
    return found == Table().end() ? nullptr : &found->second;
}

const View& Call::Input(size_t index) const
{
    OPSIM_EXPECT(index < inputs.size(), "was given a null tensor, or only %zu inputs", inputs.size());
    return inputs[index];
}

const View& Call::Output() const
{
    OPSIM_EXPECT(!outputs.empty(), "was given no output");
    return outputs[0];
}

Dims Call::Indices(size_t input) const
{
    const View& view = Input(input);
    OPSIM_EXPECT(view.storage->IsOnHost() && IsInteger(view.dtype),
                 "needs its shape, axes or offsets as integers in a host tensor, as from ConvertToTensor");
    const Values values = Load(view, opdev::At(view.storage->GetAddr(), view.FirstByte()));
    Dims indices(values.size());
    std::transform(values.begin(), values.end(), indices.begin(),
                   [](Value value) { return static_cast<int64_t>(std::min<Value>(value, INT64_MAX)); });
    return indices;
}

int64_t Call::Index(size_t input) const
{
    const Dims values = Indices(input);
    OPSIM_EXPECT(values.size() == 1, "needs one value as input %zu, and was given %s", input, OPSIM_TEXT(values));
    return values[0];
}

bool Call::Has(size_t attribute) const { return attribute < attributes.size() && !attributes[attribute].IsNull(); }

double Call::Real(size_t attribute, double fallback) const
{
    if (!Has(attribute)) {
        return fallback;
    }
    const Argument& given = attributes[attribute];
    if (given.kind == Argument::Kind::Scalar) {
        return static_cast<const aclScalar*>(given.object)->ToDouble();
    }
    return given.kind == Argument::Kind::Float ? given.real : Int(attribute);
}

int64_t Call::Int(size_t attribute, int64_t fallback) const
{
    if (!Has(attribute)) {
        return fallback;
    }
    const Argument& given = attributes[attribute];
    OPSIM_EXPECT(given.kind == Argument::Kind::Int || given.kind == Argument::Kind::Bool,
                 "needs a number as attribute %zu", attribute);
    return given.integer;
}

Dims Call::Ints(size_t attribute) const
{
    if (!Has(attribute)) {
        return {};
    }
    OPSIM_EXPECT(attributes[attribute].kind == Argument::Kind::Ints, "needs integers as attribute %zu", attribute);
    const auto& array = *static_cast<const aclIntArray*>(attributes[attribute].object);
    return Dims(array.GetData(), array.GetData() + array.Size());
}

std::string Call::Text(size_t attribute, const char* fallback) const
{
    if (!Has(attribute)) {
        return fallback;
    }
    OPSIM_EXPECT(attributes[attribute].kind == Argument::Kind::Text, "needs a string as attribute %zu", attribute);
    return static_cast<const char*>(attributes[attribute].object);
}

Job Copying(const View& source)
{
    return {{{source.dtype, DimsOf(source)}},
            [source](const Steps& steps, const Views& outputs) { steps.Copy(source, outputs[0]); },
            true};
}

Job Calculating(const Views& sources, std::vector<Result> results, Compute compute)
{
    return {std::move(results),
            [=](const Steps& steps, const Views& outputs) { steps.Calculate(sources, outputs, compute); }};
}

const aclTensor* IndexTensor(const aclIntArray* values, aclOpExecutor* executor)
{
    return executor->ConvertToTensor(values, ge::DT_INT64);
}

const aclTensor* IndexTensor(const Dims& values, aclOpExecutor* executor)
{
    return executor->ConvertToTensor(values.data(), values.size(), ge::DT_INT64);
}

}  // namespace opsim::builtins
