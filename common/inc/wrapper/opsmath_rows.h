// Choosing the dtype row of a call, and the casts that lead to it.
#pragma once

#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "opdev/data_type_utils.h"
#include "opdev/op_log.h"
#include "opsmath_call.h"
#include "opsmath_promotion.h"

namespace {  // each wrapper has its own copy, whatever version its neighbours in a library were made with

class Rows {
public:
    Rows(const Signature& signature, std::vector<Parameter>& inputs, std::vector<Parameter>& outputs)
        : signature_(signature), inputCount_(inputs.size()), left_(signature.rowCount)
    {
        std::iota(left_.begin(), left_.end(), 0);
        for (std::vector<Parameter>* side : {&inputs, &outputs}) {
            for (Parameter& parameter : *side) {
                columns_.push_back(&parameter);
            }
        }
    }

    // Also tells each parameter whether it is cast.
    aclnnStatus Choose(std::optional<op::DataType> dtype, size_t& row)
    {
        if (const aclTensor* result = Result()) {
            CHECK_COND(!dtype || *dtype == result->GetDataType(), ACLNN_ERR_PARAM_INVALID,
                       "dtype is %s, and %s has dtype %s; they must be the same", Text(*dtype).c_str(),
                       columns_[inputCount_]->name.c_str(), Text(result->GetDataType()).c_str());
        } else if (dtype == ge::DT_UNDEFINED) {
            dtype.reset();  // only shapes are asked for
        }
        if ((dtype || signature_.promotes) && !FitsAsItIs(dtype)) {
            RETURN_IF_FAILED(ChooseCommonType(dtype));
        } else if (dtype) {
            Narrow(inputCount_, *dtype);
        }
        RETURN_IF_FAILED(NarrowByTensors());
        for (size_t column = 0; column < columns_.size(); ++column) {
            const Parameter& parameter = *columns_[column];
            const op::DataType own =
                parameter.tensors.empty() ? parameter.valueType : parameter.tensors[0]->GetDataType();
            Narrow(column, HasCommonType(column) ? kernelType_ : own);
        }
        row = left_.front();
        return MarkCasts(row);
    }

private:
    op::DataType At(size_t row, size_t column) const { return signature_.rows[row * columns_.size() + column]; }
    bool Casts() const { return kernelType_ != ge::DT_UNDEFINED; }
    bool IsCastInput(size_t column) const { return column < 64 && (signature_.castColumns >> column & 1) != 0; }

    // An output has it if it can have each dtype of the cast inputs. An index or a mask cannot.
    bool HasCommonType(size_t column) const
    {
        if (!Casts() || column < inputCount_) {
            return Casts() && IsCastInput(column);
        }
        const size_t first = __builtin_ctzll(signature_.castColumns);
        std::set<op::DataType> all;
        std::set<op::DataType> followed;
        for (size_t row = 0; row < signature_.kernelRowCount; ++row) {
            all.insert(At(row, first));
            if (At(row, column) == At(row, first)) {
                followed.insert(At(row, first));
            }
        }
        return followed == all;
    }

    const aclTensor* Result() const
    {
        const bool given = columns_.size() > inputCount_ && !columns_[inputCount_]->tensors.empty();
        return given ? columns_[inputCount_]->tensors.front() : nullptr;
    }

    bool FitsAsItIs(std::optional<op::DataType> dtype) const
    {
        Rows trial = *this;
        bool fits = !dtype || trial.Narrow(inputCount_, *dtype);
        for (size_t column = 0; column < columns_.size(); ++column) {
            for (const aclTensor* tensor : columns_[column]->tensors) {
                fits = fits && trial.Narrow(column, tensor->GetDataType());
            }
        }
        return fits;
    }

    aclnnStatus ChooseCommonType(std::optional<op::DataType> dtype)
    {
        left_.resize(signature_.kernelRowCount);
        std::vector<const aclTensor*> tensors;
        std::vector<op::DataType> kernels;
        std::string given;
        for (size_t column = 0; column < inputCount_; ++column) {
            const Parameter& input = *columns_[column];
            for (size_t index = 0; IsCastInput(column) && index < input.tensors.size(); ++index) {
                const op::DataType own = input.tensors[index]->GetDataType();
                CHECK_COND(IsReal(own), ACLNN_ERR_PARAM_INVALID, "%s has dtype %s; allowed: bool, integers and reals",
                           input.NameOf(index).c_str(), Text(own).c_str());
                kernels = tensors.empty() ? DataTypesIn(column) : kernels;
                tensors.push_back(input.tensors[index]);
                given += (given.empty() ? "" : " and ") + input.NameOf(index) + " of " + Text(own);
            }
        }
        if (tensors.empty()) {
            return ACLNN_SUCCESS;
        }
        const op::DataType result = Result() != nullptr ? Result()->GetDataType() : ge::DT_UNDEFINED;
        commonType_ = dtype ? *dtype : CommonDataType(tensors, result, kernels);
        CHECK_COND(commonType_ != ge::DT_UNDEFINED, ACLNN_ERR_PARAM_INVALID, "%s have no common dtype", given.c_str());
        kernelType_ = KernelDataType(commonType_, kernels);
        CHECK_COND(Casts(), ACLNN_ERR_PARAM_INVALID, "%s would be computed in %s; allowed: %s", given.c_str(),
                   Text(commonType_).c_str(), Listed(kernels).c_str());
        return ACLNN_SUCCESS;
    }

    // Each tensor in turn narrows the rows, so that a refusal can say what its predecessors leave open.
    aclnnStatus NarrowByTensors()
    {
        std::string before;
        for (size_t column = 0; column < (Casts() ? inputCount_ : columns_.size()); ++column) {
            const Parameter& parameter = *columns_[column];
            for (size_t index = 0; index < parameter.tensors.size(); ++index) {
                const op::DataType own = parameter.tensors[index]->GetDataType();
                const op::DataType dtype = Casts() && IsCastInput(column) ? kernelType_ : own;
                CHECK_COND(Narrow(column, dtype), ACLNN_ERR_PARAM_INVALID, "%s has dtype %s; allowed%s: %s",
                           parameter.NameOf(index).c_str(), Text(own).c_str(), before.c_str(),
                           Listed(DataTypesIn(column)).c_str());
                if (index == 0) {
                    before += (before.empty() ? " with " : " and ") + parameter.NameOf(0) + " of " + Text(own);
                }
            }
        }
        return ACLNN_SUCCESS;
    }

    aclnnStatus MarkCasts(size_t row)
    {
        for (size_t column = 0; column < columns_.size(); ++column) {
            Parameter& parameter = *columns_[column];
            const bool isOutput = column >= inputCount_;
            const op::DataType kernels = At(row, column);
            parameter.logicalType = HasCommonType(column) && kernels == kernelType_ ? commonType_ : kernels;
            for (size_t index = 0; index < parameter.tensors.size(); ++index) {
                const op::DataType own = parameter.tensors[index]->GetDataType();
                parameter.isCast |= own != kernels || own != parameter.logicalType;
                CHECK_COND(!isOutput || !parameter.isCast || (IsReal(own) && op::CanCast(parameter.logicalType, own)),
                           ACLNN_ERR_PARAM_INVALID, "%s has dtype %s, to which a result of %s cannot be cast",
                           parameter.NameOf(index).c_str(), Text(own).c_str(), Text(parameter.logicalType).c_str());
            }
        }
        return ACLNN_SUCCESS;
    }

    // Keeps the rows with that dtype, if there are any.
    bool Narrow(size_t column, op::DataType dtype)
    {
        std::vector<size_t> kept;
        for (size_t row : left_) {
            if (At(row, column) == dtype) {
                kept.push_back(row);
            }
        }
        left_ = kept.empty() ? left_ : kept;
        return !kept.empty();
    }

    std::vector<op::DataType> DataTypesIn(size_t column) const
    {
        std::vector<op::DataType> dtypes;
        for (size_t row : left_) {
            if (!IsAmong(At(row, column), dtypes)) {
                dtypes.push_back(At(row, column));
            }
        }
        return dtypes;
    }

    static std::string Listed(const std::vector<op::DataType>& dtypes)
    {
        std::string names;
        for (const op::DataType dtype : dtypes) {
            names += (names.empty() ? "" : ", ") + Text(dtype);
        }
        return names;
    }

    const Signature& signature_;
    size_t inputCount_;
    std::vector<Parameter*> columns_;
    std::vector<size_t> left_;  // the rows that still fit
    op::DataType commonType_ = ge::DT_UNDEFINED;
    op::DataType kernelType_ = ge::DT_UNDEFINED;
};

}  // namespace
