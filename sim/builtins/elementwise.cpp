// The built-in operators that work element by element, on operands that broadcast.
#include "builtins/table.h"

namespace opsim::builtins {
namespace {

// Wide enough for the signed and the unsigned dtypes at once.
using Integer = __int128;

enum class Gives {
    Promoted,  // the dtype in which the inputs are combined
    Real,      // the same, but float32 for integers
    First,
    Chosen,  // that in which all but the first are combined
    Bool,
};

// Its operands are the inputs, and then the attributes.
constexpr size_t kMostOperands = 5;
struct Formula {
    size_t inputs;
    Gives gives;
    double (*real)(const double* operands);       // null if it takes only integers
    Integer (*integer)(const Integer* operands);  // null if integers count as reals
    std::vector<double> attributes = {};          // the defaults
};

op::DataType ResultType(Gives gives, const Views& inputs)
{
    if (gives == Gives::Bool || gives == Gives::First) {
        return gives == Gives::Bool ? ge::DT_BOOL : inputs[0].dtype;
    }
    op::DataType dtype = inputs.back().dtype;
    for (size_t index = gives == Gives::Chosen; index < inputs.size(); ++index) {
        const op::DataType joint = op::PromoteType(dtype, inputs[index].dtype);
        OPSIM_EXPECT(joint != ge::DT_UNDEFINED, "cannot combine %s with %s", OPSIM_TEXT(inputs[index].dtype),
                     OPSIM_TEXT(dtype));
        dtype = joint;
    }
    return gives == Gives::Real && IsInteger(dtype) ? ge::DT_FLOAT : dtype;
}

template <typename Number>
void Map(Number (*function)(const Number*), const std::vector<double>& attributes, std::vector<Values>& arrays)
{
    Number operands[kMostOperands] = {};
    if constexpr (std::is_same_v<Number, double>) {
        std::copy(attributes.begin(), attributes.end(), operands + arrays.size());
    }
    for (size_t element = 0; element < arrays[0].size(); ++element) {
        for (size_t input = 0; input < arrays.size(); ++input) {
            operands[input] = static_cast<Number>(arrays[input][element]);
        }
        const Number result = function(operands);
        if constexpr (std::is_same_v<Number, double>) {
            arrays[0][element] = result;
        } else {
            arrays[0][element] = result >= 0 && result <= UINT64_MAX ? static_cast<uint64_t>(result) : Wrapped(result);
        }
    }
}

Rule Elementwise(const Formula& formula)
{
    return [formula](const Call& call) -> Job {
        call.Input(formula.inputs - 1);
        Views inputs(call.inputs.begin(), call.inputs.begin() + formula.inputs);
        const Dims dims = Broadcast(inputs);
        bool integers = formula.integer != nullptr;
        for (View& input : inputs) {
            input = Stretched(input, dims);
            integers = integers && IsInteger(input.dtype);
        }
        std::vector<double> attributes;
        for (const double fallback : formula.attributes) {
            attributes.push_back(call.Real(attributes.size(), fallback));
        }
        const auto add = [=](const Steps& steps, const Views& outputs) {
            OPSIM_EXPECT(integers || formula.real, "takes only integers, and was given %s and %s",
                         OPSIM_TEXT(inputs[0].dtype), OPSIM_TEXT(inputs.back().dtype));
            steps.Calculate(inputs, outputs, [=](std::vector<Values>& arrays) {
                integers ? Map(formula.integer, attributes, arrays) : Map(formula.real, attributes, arrays);
            });
        };
        return {{{ResultType(formula.gives, inputs), dims}}, add};
    };
}

// Integers wrap, and a division by zero gives 0, as in NumPy.
Integer Multiplied(Integer x, Integer y)
{
    return static_cast<int64_t>(static_cast<uint64_t>(x) * static_cast<uint64_t>(y));
}
Integer Quotient(Integer x, Integer y) { return y == 0 ? 0 : x / y; }
Integer Remainder(Integer x, Integer y) { return y == 0 ? 0 : x % y; }
double Remainder(double x, double y) { return std::fmod(x, y); }

template <typename Number>
Number FloorRemainder(Number x, Number y)
{
    const Number rest = Remainder(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

Integer FloorQuotient(Integer x, Integer y) { return Quotient(x - FloorRemainder(x, y), y); }

Integer Power(Integer base, Integer exponent)
{
    if (exponent < 0) {
        return base == 1 || base == -1 ? Power(base, -exponent) : 0;
    }
    return exponent == 0 ? 1 : Multiplied(exponent & 1 ? base : 1, Power(Multiplied(base, base), exponent / 2));
}

Integer Divisor(Integer x, Integer y) { return y != 0 ? Divisor(y, x % y) : x < 0 ? -x : x; }

// A NaN wins.
template <typename Number>
Number Larger(Number x, Number y)
{
    return x != x || x > y ? x : y;
}
template <typename Number>
Number Smaller(Number x, Number y)
{
    return x != x || x < y ? x : y;
}

// A base of -1 stands for e.
double LogOfBase(double base) { return base == -1 ? 1 : std::log(base); }
double LogOfSum(double x, double y)
{
    return x == y ? x + M_LN2 : Larger(x, y) + std::log1p(std::exp(-std::fabs(x - y)));
}
double Rounded(double x, double scale) { return std::isfinite(x * scale) ? std::nearbyint(x * scale) / scale : x; }

bool AreClose(double x, double y, double relative, double absolute, bool nansAreEqual)
{
    return x == y || (nansAreEqual && x != x && y != y) ||
           (std::isfinite(x - y) && std::fabs(x - y) <= absolute + relative * std::fabs(y));
}

}  // namespace
}  // namespace opsim::builtins

#define OPSIM_FORMULA(Number, ...)                                                                        \
    [](const Number* operands) -> Number {                                                                \
        [[maybe_unused]] const Number x = operands[0], y = operands[1], z = operands[2], u = operands[3], \
                                      v = operands[4];                                                    \
        return __VA_ARGS__;                                                                               \
    }
#define REALS(...) OPSIM_FORMULA(double, __VA_ARGS__), nullptr
#define INTEGERS(...) nullptr, OPSIM_FORMULA(Integer, __VA_ARGS__)
#define EACH(real, integer) OPSIM_FORMULA(double, real), OPSIM_FORMULA(Integer, integer)
#define BOTH(formula) EACH(formula, formula)

// A row alone, and rows with the L0 function of the same name.
#define TYPE(Type, inputs, gives, ...) \
    static const Row kRowOf##Type(#Type, Elementwise({inputs, Gives::gives, __VA_ARGS__}));
#define UNARY(Type, gives, ...)       \
    TYPE(Type, 1, gives, __VA_ARGS__) \
    Tensor Type(Tensor x, Executor executor) { return Apply(#Type, executor, OP_INPUT(x)); }
#define BINARY(Type, gives, ...)      \
    TYPE(Type, 2, gives, __VA_ARGS__) \
    Tensor Type(Tensor x, Tensor y, Executor executor) { return Apply(#Type, executor, OP_INPUT(x, y)); }
#define TERNARY(Type, gives, ...)     \
    TYPE(Type, 3, gives, __VA_ARGS__) \
    Tensor Type(Tensor x, Tensor y, Tensor z, Executor executor) { return Apply(#Type, executor, OP_INPUT(x, y, z)); }

namespace l0op {

// clang-format off
UNARY(Abs,        Promoted, EACH(std::fabs(x), x < 0 ? -x : x))
UNARY(Neg,        Promoted, BOTH(-x))
UNARY(Sign,       Promoted, BOTH(x != x ? x : (x > 0) - (x < 0)))
UNARY(Square,     Promoted, EACH(x * x, Multiplied(x, x)))
UNARY(Floor,      Promoted, EACH(std::floor(x), x))
UNARY(Ceil,       Promoted, EACH(std::ceil(x), x))
UNARY(Trunc,      Promoted, EACH(std::trunc(x), x))
UNARY(Round,      Promoted, EACH(Rounded(x, std::pow(10, y)), x), {0})
UNARY(Relu,       Promoted, BOTH(x < 0 ? 0 : x))
UNARY(Invert,     Promoted, INTEGERS(~x))
UNARY(Reciprocal, Real,     REALS(1 / x))
UNARY(Sqrt,       Real,     REALS(std::sqrt(x)))
UNARY(Rsqrt,      Real,     REALS(1 / std::sqrt(x)))
UNARY(Exp,        Real,     REALS(std::exp((z * x + u) * LogOfBase(y))), {-1, 1, 0})
UNARY(Expm1,      Real,     REALS(std::expm1(x)))
UNARY(Log1p,      Real,     REALS(std::log1p(x)))
UNARY(Sigmoid,    Real,     REALS(1 / (1 + std::exp(-x))))
UNARY(Sin,        Real,     REALS(std::sin(x)))
UNARY(Cos,        Real,     REALS(std::cos(x)))
UNARY(Tan,        Real,     REALS(std::tan(x)))
UNARY(Asin,       Real,     REALS(std::asin(x)))
UNARY(Acos,       Real,     REALS(std::acos(x)))
UNARY(Atan,       Real,     REALS(std::atan(x)))
UNARY(Sinh,       Real,     REALS(std::sinh(x)))
UNARY(Cosh,       Real,     REALS(std::cosh(x)))
UNARY(Tanh,       Real,     REALS(std::tanh(x)))
UNARY(Asinh,      Real,     REALS(std::asinh(x)))
UNARY(Acosh,      Real,     REALS(std::acosh(x)))
UNARY(Atanh,      Real,     REALS(std::atanh(x)))
UNARY(Sinc,       Real,     REALS(x == 0 ? 1 : std::sin(M_PI * x) / (M_PI * x)))
UNARY(Erf,        Real,     REALS(std::erf(x)))
UNARY(Erfc,       Real,     REALS(std::erfc(x)))
UNARY(Lgamma,     Real,     REALS(std::lgamma(x)))
UNARY(Signbit,    Bool,     REALS(std::signbit(x)))
UNARY(IsFinite,   Bool,     REALS(std::isfinite(x)))
UNARY(IsInf,      Bool,     REALS(std::fabs(x) == HUGE_VAL))
UNARY(IsPosInf,   Bool,     REALS(x == HUGE_VAL))
UNARY(IsNegInf,   Bool,     REALS(x == -HUGE_VAL))
UNARY(LogicalNot, Bool,     REALS(x == 0))

BINARY(Add,          Promoted, BOTH(x + y))
BINARY(Sub,          Promoted, BOTH(x - y))
BINARY(Mul,          Promoted, EACH(x * y, Multiplied(x, y)))
BINARY(Div,          Promoted, EACH(x / y, FloorQuotient(x, y)))
BINARY(RealDiv,      Real,     REALS(x / y))
BINARY(FloorDiv,     Promoted, EACH(std::floor(x / y), FloorQuotient(x, y)))
BINARY(TruncateDiv,  Promoted, EACH(std::trunc(x / y), Quotient(x, y)))
BINARY(Mod,          Promoted, BOTH(Remainder(x, y)))
BINARY(FloorMod,     Promoted, BOTH(FloorRemainder(x, y)))
BINARY(Pow,          Promoted, EACH(std::pow(x, y), Power(x, y)))
BINARY(Pows,         First,    EACH(std::pow(x, y), Power(x, y)))
BINARY(Maximum,      Promoted, BOTH(Larger(x, y)))
BINARY(Minimum,      Promoted, BOTH(Smaller(x, y)))
BINARY(Atan2,        Real,     REALS(std::atan2(x, y)))
BINARY(Xlog1py,      Real,     REALS(x == 0 && y == y ? 0 : x * std::log1p(y)))
BINARY(Gcd,          Promoted, INTEGERS(Divisor(x, y)))
BINARY(BitwiseAnd,   Promoted, INTEGERS(x & y))
BINARY(BitwiseOr,    Promoted, INTEGERS(x | y))
BINARY(BitwiseXor,   Promoted, INTEGERS(x ^ y))
BINARY(LeftShift,    Promoted, INTEGERS(y < 0 || y > 63 ? 0 : Multiplied(x, Integer{1} << y)))
BINARY(RightShift,   Promoted, INTEGERS(x >> (y < 0 || y > 64 ? 64 : y)))
BINARY(Equal,        Bool,     BOTH(x == y))
BINARY(NotEqual,     Bool,     BOTH(x != y))
BINARY(Less,         Bool,     BOTH(x < y))
BINARY(LessEqual,    Bool,     BOTH(x <= y))
BINARY(Greater,      Bool,     BOTH(x > y))
BINARY(GreaterEqual, Bool,     BOTH(x >= y))
BINARY(LogicalAnd,   Bool,     REALS(x != 0 && y != 0))
BINARY(LogicalOr,    Bool,     REALS(x != 0 || y != 0))

TERNARY(SelectV2,      Chosen, BOTH(x != 0 ? y : z))
TERNARY(MaskedFill,    First,  BOTH(y != 0 ? z : x))
TERNARY(ClipByValueV2, First,  BOTH(Smaller(Larger(x, y), z)))
TERNARY(Lerp,          First,  REALS(x + z * (y - x)))
TERNARY(AxpyV2,        First,  EACH(x + z * y, x + Multiplied(z, y)))

TYPE(Log,         1, Real,     REALS(std::log(z * x + u) / LogOfBase(y)), {-1, 1, 0})
TYPE(Muls,        1, First,    REALS(x * y), {1})
TYPE(NanToNum,    1, First,    EACH(x != x ? y : x == HUGE_VAL ? z : x == -HUGE_VAL ? u : x, x), {0, HUGE_VAL, -HUGE_VAL})
TYPE(ThresholdV2, 3, First,    BOTH(x <= y ? z : x))
TYPE(Axpy,        2, Promoted, REALS(x + z * y), {1})
TYPE(MaskedScale, 2, First,    REALS(x * y * z), {1})
TYPE(Xlogy,       2, Real,     REALS(x == 0 && y == y ? 0 : x * std::log(y)))
TYPE(TanhGrad,    2, Real,     REALS(y * (1 - x * x)))
TYPE(LogAddExp,   2, Real,     REALS(LogOfSum((u * x + v) * LogOfBase(z), (u * y + v) * LogOfBase(z)) / LogOfBase(z)), {-1, 1, 0})
TYPE(IsClose,     2, Bool,     REALS(AreClose(x, y, z, u, v != 0)), {1e-5, 1e-8, 0})
TYPE(Addcmul,     4, First,    EACH(x + u * y * z, x + Multiplied(u, Multiplied(y, z))))
TYPE(Addcdiv,     4, First,    REALS(x + u * y / z))
// clang-format on

Tensor Log(Tensor x, float base, float scale, float shift, Executor executor)
{
    return Apply("Log", executor, OP_INPUT(x), OP_ATTR(base, scale, shift));
}
Tensor LogAddExp(Tensor x, Tensor y, float base, float scale, float shift, Executor executor)
{
    return Apply("LogAddExp", executor, OP_INPUT(x, y), OP_ATTR(base, scale, shift));
}
Tensor NanToNum(Tensor x, float nan, float highest, float lowest, Executor executor)
{
    return Apply("NanToNum", executor, OP_INPUT(x), OP_ATTR(nan, highest, lowest));
}
Tensor RoundDecimals(Tensor x, int64_t decimals, Executor executor)
{
    return Apply("Round", executor, OP_INPUT(x), OP_ATTR(decimals));
}
Tensor Threshold(Tensor x, const aclScalar* threshold, const aclScalar* value, Executor executor)
{
    const op::DataType dtype = x ? x->GetDataType() : ge::DT_FLOAT;
    return Apply("ThresholdV2", executor,
                 OP_INPUT(x, executor->ConvertToTensor(threshold, dtype), executor->ConvertToTensor(value, dtype)));
}
Tensor Muls(Tensor x, float alpha, Executor executor) { return Apply("Muls", executor, OP_INPUT(x), OP_ATTR(alpha)); }
Tensor Axpy(Tensor x, Tensor y, float alpha, Executor executor)
{
    return Apply("Axpy", executor, OP_INPUT(x, y), OP_ATTR(alpha));
}
Tensor MaskedScale(Tensor x, Tensor mask, float scale, Executor executor)
{
    return Apply("MaskedScale", executor, OP_INPUT(x, mask), OP_ATTR(scale));
}
Tensor XLogY(Tensor x, Tensor y, Executor executor) { return Apply("Xlogy", executor, OP_INPUT(x, y)); }
Tensor TanhGrad(Tensor gradient, Tensor y, Executor executor)
{
    return Apply("TanhGrad", executor, OP_INPUT(y, gradient));
}
Tensor IsClose(Tensor x, Tensor y, float rtol, float atol, bool equalNan, const aclTensor*, Executor executor)
{
    return Apply("IsClose", executor, OP_INPUT(x, y), OP_ATTR(rtol, atol, equalNan));
}
Tensor Addcmul(Tensor x, Tensor y, Tensor z, Tensor value, Executor executor)
{
    return Apply("Addcmul", executor, OP_INPUT(x, y, z, value));
}
Tensor Addcdiv(Tensor x, Tensor y, Tensor z, Tensor value, Executor executor)
{
    return Apply("Addcdiv", executor, OP_INPUT(x, y, z, value));
}

// These write to their last tensor.
Tensor AddInplace(Tensor x, Tensor y, Executor executor)
{
    return Apply("Add", executor, OP_INPUT(x, y), OP_ATTR(), y);
}
Tensor MulInplace(Tensor x, Tensor y, Executor executor)
{
    return Apply("Mul", executor, OP_INPUT(x, y), OP_ATTR(), y);
}
Tensor MulsInplace(Tensor x, float alpha, Executor executor)
{
    return Apply("Muls", executor, OP_INPUT(x), OP_ATTR(alpha), x);
}
Tensor AxpyInplace(Tensor x, Tensor y, float alpha, Executor executor)
{
    return Apply("Axpy", executor, OP_INPUT(x, y), OP_ATTR(alpha), y);
}

// Only the kernels of later chips take strided inputs.
bool IsAddSupportNonContiguous(Tensor, Tensor) { return false; }
bool IsMulSupportNonContiguous(Tensor, Tensor) { return false; }
bool IsRealDivSupportNonContiguous(Tensor) { return false; }

}  // namespace l0op
