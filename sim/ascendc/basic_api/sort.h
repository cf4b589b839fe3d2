// Sorting: largest first, and merging.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"

namespace opsim {

namespace ops {
extern const Operation kSort32, kSort, kExtract, kMrgSort, kGetMrgSortResult;
}

// A score in the low four bytes and its index in the high four.
constexpr uint32_t kSortRecordBytes = 8;

template <typename T>
void IssueSort(const Instruction& instruction)
{
    OPSIM_TAKES_AS("Sorting", Sort, T);
    Issue(instruction);
}

}  // namespace opsim

namespace AscendC {

constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
    constexpr MrgSort4Info() = default;
    constexpr MrgSort4Info(const uint16_t lengths[], bool stopWhenExhausted, uint16_t validLists, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(stopWhenExhausted),
          validBit(validLists),
          repeatTimes(static_cast<uint8_t>(repeats))
    {
    }

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
    MrgSortSrcList() {}
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                   const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth)
    {
    }

    LocalTensor<T> src1, src2, src3, src4;
};

template <typename T>
OPSIM_API void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
                      int32_t repeatTime)
{
    opsim::IssueSort<T>({&opsim::ops::kSort32,
                         OPSIM_CALLER,
                         opsim::OperandOf(dst),
                         {opsim::OperandOf(src0), opsim::OperandOf(src1)},
                         {},
                         {opsim::Lanes::Form::Bits, repeatTime}});
}

// The A2 sorts plain scores, so there is nothing to prepare.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/, int32_t /*repeatTime*/)
{
    concat = src;
}

template <typename T, bool isFullSort>
OPSIM_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
                    const LocalTensor<T>& tmp, int32_t repeatTime)
{
    opsim::IssueSort<T>({&opsim::ops::kSort,
                         OPSIM_CALLER,
                         opsim::OperandOf(dst),
                         {opsim::OperandOf(concat), opsim::OperandOf(index)},
                         opsim::OperandOf(tmp),
                         {opsim::Lanes::Form::Bits, repeatTime},
                         0,
                         opsim::SortOptions{isFullSort}});
}

template <typename T>
OPSIM_API void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
                       const LocalTensor<T>& sorted, int32_t repeatTime)
{
    opsim::IssueSort<T>({&opsim::ops::kExtract,
                         OPSIM_CALLER,
                         opsim::OperandOf(dstValue),
                         {opsim::OperandOf(sorted)},
                         opsim::OperandOf(dstIndex),
                         {opsim::Lanes::Form::Bits, repeatTime}});
}

template <typename T>
OPSIM_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params)
{
    using opsim::OperandOf;
    opsim::IssueSort<T>({&opsim::ops::kMrgSort,
                         OPSIM_CALLER,
                         OperandOf(dst),
                         {OperandOf(src.src1), OperandOf(src.src2), OperandOf(src.src3), OperandOf(src.src4)},
                         {},
                         {opsim::Lanes::Form::Bits, params.repeatTimes},
                         0,
                         &params});
}

OPSIM_API inline void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4)
{
    const uint64_t counts = opsim::Issue({&opsim::ops::kGetMrgSortResult, OPSIM_CALLER, {}, {}, {}, {}});
    list1 = static_cast<uint16_t>(counts);
    list2 = static_cast<uint16_t>(counts >> 16);
    list3 = static_cast<uint16_t>(counts >> 32);
    list4 = static_cast<uint16_t>(counts >> 48);
}

template <typename T, bool isExhaustedSuspension = false>
OPSIM_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t elementCountList[],
                       uint32_t sortedNum[], uint16_t validBit, int32_t repeatTime)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    MrgSort(dst, sortList, MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime));
    if (isExhaustedSuspension) {
        uint16_t counts[MRG_SORT_ELEMENT_LEN];
        GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
        for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) {
            sortedNum[list] = counts[list];
        }
    }
}

// In elements of T, which is how the manual's examples use them.
template <typename T>
constexpr uint32_t GetSortLen(uint32_t elemCount)
{
    return elemCount * (opsim::kSortRecordBytes / sizeof(T));
}

template <typename T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset)
{
    return GetSortLen<T>(elemOffset);
}

}  // namespace AscendC
