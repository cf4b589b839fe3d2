// Tensor operators: on whole tensors, as in `dst = src0 + src1`.
#pragma once

#include "basic_api/binary.h"
#include "basic_api/compare_select.h"
#include "basic_api/logic.h"

namespace opsim {

// An operator can have no default argument, but the conversion of its operand can.
template <typename T>
struct RightOperand {
    RightOperand(const AscendC::LocalTensor<T>& operand, SourceLine line = {}) : tensor(operand), at(line) {}

    const AscendC::LocalTensor<T>& tensor;
    SourceLine at;
};

// What an operator returns; assigning it to a tensor makes the call.
template <typename Call>
struct Pending {
    using TensorExpression = void;

    template <typename U>
    void AssignTo(const AscendC::LocalTensor<U>& dst) const
    {
        call(dst);
    }

    Call call;
};

template <typename Call>
Pending(Call) -> Pending<Call>;

template <typename T>
auto PendingComparison(const AscendC::LocalTensor<T>& src0, RightOperand<T> src1, AscendC::CMPMODE mode)
{
    return Pending{[=](const auto& dst) { AscendC::Compare(dst, src0, src1.tensor, mode, src0.GetSize(), src1.at); }};
}

}  // namespace opsim

namespace AscendC {

template <typename T>
auto operator+(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::Pending{[=](const LocalTensor<T>& dst) { Add(dst, src0, src1.tensor, dst.GetSize(), src1.at); }};
}

template <typename T>
auto operator-(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::Pending{[=](const LocalTensor<T>& dst) { Sub(dst, src0, src1.tensor, dst.GetSize(), src1.at); }};
}

template <typename T>
auto operator*(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::Pending{[=](const LocalTensor<T>& dst) { Mul(dst, src0, src1.tensor, dst.GetSize(), src1.at); }};
}

template <typename T>
auto operator/(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::Pending{[=](const LocalTensor<T>& dst) { Div(dst, src0, src1.tensor, dst.GetSize(), src1.at); }};
}

template <typename T>
auto operator&(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::Pending{
        [=](const LocalTensor<T>& dst) { And(dst, src0, src1.tensor, dst.GetLength() / 2, src1.at); }};
}

template <typename T>
auto operator|(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::Pending{[=](const LocalTensor<T>& dst) { Or(dst, src0, src1.tensor, dst.GetLength() / 2, src1.at); }};
}

template <typename T>
auto operator<(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::PendingComparison(src0, src1, CMPMODE::LT);
}

template <typename T>
auto operator>(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::PendingComparison(src0, src1, CMPMODE::GT);
}

template <typename T>
auto operator<=(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::PendingComparison(src0, src1, CMPMODE::LE);
}

template <typename T>
auto operator>=(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::PendingComparison(src0, src1, CMPMODE::GE);
}

template <typename T>
auto operator==(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::PendingComparison(src0, src1, CMPMODE::EQ);
}

template <typename T>
auto operator!=(const LocalTensor<T>& src0, opsim::Scalar<opsim::RightOperand<T>> src1)
{
    return opsim::PendingComparison(src0, src1, CMPMODE::NE);
}

}  // namespace AscendC
