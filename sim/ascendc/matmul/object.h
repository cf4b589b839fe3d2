// Matmul: the methods of its objects.
#pragma once

#include "basic_api/pipe.h"
#include "matmul/calls.h"
#include "matmul/described.h"

namespace opsim::mm {

// What an object has both on a cube core and on a vector core.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
class Methods {
    template <typename T>
    using Global = AscendC::GlobalTensor<T>;
    template <typename T>
    using Local = AscendC::LocalTensor<T>;
    using SrcT = typename A_TYPE::T;
    using DstT = typename C_TYPE::T;
    using BiasT = typename BIAS_TYPE::T;

public:
    using AType = A_TYPE;
    using BType = B_TYPE;
    using CType = C_TYPE;
    using BiasType = BIAS_TYPE;

    explicit Methods(const Signature& signature) : handle{&signature} {}

    OPSIM_API void Init(const TCubeTiling* cubeTiling, AscendC::TPipe* /*tpipe*/ = nullptr)
    {
        mm::Init(handle, cubeTiling, OPSIM_CALLER);
    }
    OPSIM_API void End() { mm::End(handle, OPSIM_CALLER); }

    OPSIM_API void SetOrgShape(int orgM, int orgN, int orgK)
    {
        mm::SetOrgShape(handle, orgM, orgN, orgK, orgK, 0, OPSIM_CALLER);
    }
    OPSIM_API void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0)
    {
        mm::SetOrgShape(handle, orgM, orgN, orgKa, orgKb, orgKc, OPSIM_CALLER);
    }
    OPSIM_API void SetSingleShape(int singleM, int singleN, int singleK)
    {
        mm::SetSingleShape(handle, singleM, singleN, singleK, OPSIM_CALLER);
    }
    OPSIM_API void SetTail(int tailM = -1, int tailN = -1, int tailK = -1)
    {
        mm::SetSingleShape(handle, tailM, tailN, tailK, OPSIM_CALLER);
    }

#define OPSIM_SETTER(Method, input, Tensor)                                   \
    OPSIM_API void Method(const Tensor& tensor)                               \
    {                                                                         \
        SetInput(handle, Input::input, GivenOf(tensor), false, OPSIM_CALLER); \
    }
#define OPSIM_MATRIX_SETTER(Method, input, Tensor)                                  \
    OPSIM_API void Method(const Tensor& matrix, bool isTranspose = false)           \
    {                                                                               \
        SetInput(handle, Input::input, GivenOf(matrix), isTranspose, OPSIM_CALLER); \
    }
    OPSIM_MATRIX_SETTER(SetTensorA, A, Global<SrcT>)
    OPSIM_MATRIX_SETTER(SetTensorA, A, Local<SrcT>)
    OPSIM_MATRIX_SETTER(SetTensorB, B, Global<SrcT>)
    OPSIM_MATRIX_SETTER(SetTensorB, B, Local<SrcT>)
    OPSIM_SETTER(SetBias, Bias, Global<BiasT>)
    OPSIM_SETTER(SetBias, Bias, Local<BiasT>)
    OPSIM_SETTER(SetQuantVector, Scales, Global<uint64_t>)
    OPSIM_SETTER(SetQuantVector, Scales, Local<uint64_t>)
    OPSIM_SETTER(SetSparseIndex, Index, Global<uint8_t>)
#undef OPSIM_SETTER
#undef OPSIM_MATRIX_SETTER

    OPSIM_API void SetTensorA(SrcT aScalar) { SetScalar(handle, Input::A, ToBits(aScalar), OPSIM_CALLER); }
    OPSIM_API void SetTensorB(SrcT bScalar) { SetScalar(handle, Input::B, ToBits(bScalar), OPSIM_CALLER); }
    OPSIM_API void SetQuantScalar(const uint64_t quantScalar)
    {
        SetScalar(handle, Input::Scales, quantScalar, OPSIM_CALLER);
    }
    OPSIM_API void DisableBias() { mm::DisableBias(handle, OPSIM_CALLER); }
    OPSIM_API void ClearBias() { mm::DisableBias(handle, OPSIM_CALLER); }
    OPSIM_API void SetUserDefInfo(const uint64_t tilingPtr) { SetUserInfo(handle, tilingPtr, OPSIM_CALLER); }
    OPSIM_API void SetSelfDefineData(const uint64_t dataPtr) { SetUserData(handle, dataPtr, OPSIM_CALLER); }
    OPSIM_API void SetHF32(bool enableHF32 = false, int32_t transMode = 0)
    {
        SetHf32(handle, enableHF32, transMode, OPSIM_CALLER);
    }

    template <class T>
    OPSIM_API void SetWorkspace(Global<T>& addr)
    {
        SetInput(handle, Input::Workspace, GivenOf(addr), false, OPSIM_CALLER);
    }
    template <class T>
    OPSIM_API void SetWorkspace(const T* addr, int size)
    {
        SetInput(handle, Input::Workspace, {GlobalAddressOf(addr), BytesOf<T>(size)}, false, OPSIM_CALLER);
    }
    // The A2 converts formats without the UB.
    void SetLocalWorkspace(const Local<uint8_t>& /*tmpBuffer*/) {}

    void SetSubBlockIdx(uint8_t subBlockIdx) { subBlock_ = subBlockIdx; }
    uint8_t GetSubBlockIdx() { return static_cast<uint8_t>(subBlock_ < 0 ? AscendC::GetSubBlockIdx() : subBlock_); }

    template <bool sync = true>
    OPSIM_API bool Iterate(bool enPartialSum = false)
    {
        return mm::Iterate(handle, enPartialSum, sync, {}, OPSIM_CALLER);
    }
    template <bool sync = true, typename T>
    OPSIM_API bool Iterate(bool enPartialSum, const Local<T>& localCmatrix)
    {
        static_assert(C_TYPE::pos == AscendC::TPosition::CO1 && std::is_same_v<T, DstT>,
                      "Iterate into a tensor needs a C at CO1, of that tensor's type");
        return mm::Iterate(handle, enPartialSum, sync, GivenOf(localCmatrix), OPSIM_CALLER);
    }

    template <bool sync = true>
    OPSIM_API void GetTensorC(const Global<DstT>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false)
    {
        GetBlock(handle, {GivenOf(gm), enAtomic, enSequentialWrite, sync}, OPSIM_CALLER);
    }
    template <bool sync = true, bool doPad = false>
    OPSIM_API void GetTensorC(const Local<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                              uint32_t /*height*/ = 0, uint32_t /*width*/ = 0, uint32_t /*srcGap*/ = 0,
                              uint32_t /*dstGap*/ = 0)
    {
        static_assert(!doPad, "the simulator's GetTensorC lacks doPad, which the manual has deprecated");
        GetBlock(handle, {GivenOf(c), enAtomic, enSequentialWrite, sync}, OPSIM_CALLER);
    }
    template <bool sync = true>
    OPSIM_API void GetTensorC(const Global<DstT>& gm, const Local<DstT>& co2Local, uint8_t enAtomic = 0,
                              bool enSequentialWrite = false)
    {
        GetBlock(handle, {GivenOf(gm), enAtomic, enSequentialWrite, sync, false, GivenOf(co2Local)}, OPSIM_CALLER);
    }
    template <bool sync = true>
    OPSIM_API Global<DstT> GetTensorC(uint8_t enAtomic = 0, bool enSequentialWrite = false)
    {
        return GlobalOf(GetBlock(handle, {{}, enAtomic, enSequentialWrite, sync}, OPSIM_CALLER));
    }
    template <bool isTurnOnDebug = true>
    OPSIM_API AscendC::MatrixOffset GetOffsetC()
    {
        return OffsetOfBlock(handle, OPSIM_CALLER);
    }

    template <bool sync = true>
    OPSIM_API void IterateAll(const Global<DstT>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                              bool waitIterateAll = false, bool fakeMsg = false)
    {
        mm::IterateAll(handle, {GivenOf(gm), enAtomic, enSequentialWrite, sync, waitIterateAll}, fakeMsg, OPSIM_CALLER);
    }
    template <bool sync = true>
    OPSIM_API void IterateAll(const Local<DstT>& ubCmatrix, uint8_t enAtomic = 0)
    {
        mm::IterateAll(handle, {GivenOf(ubCmatrix), enAtomic, false, sync}, false, OPSIM_CALLER);
    }

#define OPSIM_LACKING_METHOD(name, chip)                                                         \
    template <typename... Arguments>                                                             \
    void name(const Arguments&...)                                                               \
    {                                                                                            \
        static_assert(kNever<Arguments...>, "only " chip " has it: " #name " is not supported"); \
    }
    OPSIM_LACKING_METHOD(SetAntiQuantScalar, "the Atlas inference series")
    OPSIM_LACKING_METHOD(SetAntiQuantVector, "the Atlas inference series")
    OPSIM_LACKING_METHOD(SetTensorAWithCopy, "the Atlas inference series")
    OPSIM_LACKING_METHOD(SetTensorBWithCopy, "the Atlas inference series")
    OPSIM_LACKING_METHOD(SetTensorScaleA, "the Ascend 950")
    OPSIM_LACKING_METHOD(SetTensorScaleB, "the Ascend 950")
#undef OPSIM_LACKING_METHOD

    Handle handle;

protected:
    static Global<DstT> GlobalOf(const Given& place)
    {
        Global<DstT> tensor;
        tensor.SetGlobalBuffer(reinterpret_cast<DstT*>(place.address.value), ElementsIn<DstT>(place.bytes));
        return tensor;
    }

private:
    int16_t subBlock_ = -1;
};

}  // namespace opsim::mm

#define OPSIM_MATMUL_TEMPLATE                                                                                    \
    template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM, \
              class MM_CB = MatmulCallBackFunc<nullptr, nullptr, nullptr>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
#define OPSIM_MATMUL_ARGUMENTS A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY

namespace AscendC {

// Computes on the cube core that calls it. On a vector core its calls do nothing.
OPSIM_MATMUL_TEMPLATE
class MatmulImpl : public opsim::mm::Methods<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE> {
public:
    using CallBack = MM_CB;

    MatmulImpl() : MatmulImpl::Methods(opsim::mm::Described<OPSIM_MATMUL_ARGUMENTS, false>::kSignature) {}

    OPSIM_API void SetBatchNum(int32_t batchA, int32_t batchB)
    {
        opsim::mm::SetBatchCounts(this->handle, batchA, batchB, OPSIM_CALLER);
    }
    template <template <typename> class Tensor>
    OPSIM_API void IterateBatch(const Tensor<typename C_TYPE::T>& c, bool enPartialSum, uint8_t enAtomic,
                                bool enSequentialWrite, const uint32_t matrixStrideA = 0,
                                const uint32_t matrixStrideB = 0, const uint32_t /*matrixStrideC*/ = 0)
    {
        opsim::mm::IterateBatch(this->handle, {0, 0, matrixStrideA, matrixStrideB, enPartialSum},
                                {opsim::mm::GivenOf(c), enAtomic, enSequentialWrite}, OPSIM_CALLER);
    }
};

// Has the cube core of its block compute for a vector core.
OPSIM_MATMUL_TEMPLATE
class MatmulClient : public opsim::mm::Methods<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE> {
    using DstT = typename C_TYPE::T;

public:
    MatmulClient() : MatmulClient::Methods(opsim::mm::Described<OPSIM_MATMUL_ARGUMENTS, true>::kSignature) {}

    OPSIM_API void WaitIterateAll() { opsim::mm::WaitForAll(this->handle, "WaitIterateAll", OPSIM_CALLER); }
    OPSIM_API void WaitIterateBatch() { opsim::mm::WaitForAll(this->handle, "WaitIterateBatch", OPSIM_CALLER); }
    OPSIM_API void WaitGetTensorC() { opsim::mm::WaitForBlock(this->handle, OPSIM_CALLER); }
    OPSIM_API void AsyncGetTensorC(const LocalTensor<DstT>& c)
    {
        opsim::mm::GetBlock(this->handle, {opsim::mm::GivenOf(c), 0, true, false}, OPSIM_CALLER);
    }

    template <bool sync = true, bool waitIterateBatch = false, template <typename> class Tensor>
    OPSIM_API void IterateBatch(const Tensor<DstT>& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                                const uint32_t matrixStrideA = 0, const uint32_t matrixStrideB = 0,
                                const uint32_t /*matrixStrideC*/ = 0, const bool enPartialSum = false,
                                const uint8_t enAtomic = 0)
    {
        opsim::mm::IterateBatch(this->handle, {batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum},
                                {opsim::mm::GivenOf(c), enAtomic, enSequentialWrite, sync, waitIterateBatch},
                                OPSIM_CALLER);
    }
    template <bool sync = true, bool waitIterateBatch = false>
    OPSIM_API void IterateNBatch(const uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                                 const uint32_t matrixStrideA = 0, const uint32_t matrixStrideB = 0,
                                 const uint32_t /*matrixStrideC*/ = 0, const bool enPartialSum = false,
                                 const uint8_t enAtomic = 0)
    {
        opsim::mm::IterateRounds(this->handle, {batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum, batchLoop},
                                 {{}, enAtomic, enSequentialWrite, sync, waitIterateBatch}, OPSIM_CALLER);
    }

#define OPSIM_ROUND_GETTERS(Method)                                                                            \
    template <bool sync = true>                                                                                \
    OPSIM_API GlobalTensor<DstT> Method(uint32_t /*batchA*/, uint32_t /*batchB*/, bool /*sequential*/ = false) \
    {                                                                                                          \
        return this->GlobalOf(opsim::mm::GetRound(this->handle, {}, sync, OPSIM_CALLER));                      \
    }                                                                                                          \
    template <bool sync = true>                                                                                \
    OPSIM_API void Method(const LocalTensor<DstT>& c, uint32_t /*batchA*/, uint32_t /*batchB*/,                \
                          bool /*sequential*/ = false)                                                         \
    {                                                                                                          \
        opsim::mm::GetRound(this->handle, opsim::mm::GivenOf(c), sync, OPSIM_CALLER);                          \
    }
    OPSIM_ROUND_GETTERS(GetBatchTensorC)
    OPSIM_ROUND_GETTERS(GetBatchC)
#undef OPSIM_ROUND_GETTERS
};

OPSIM_MATMUL_TEMPLATE
#ifdef ASCENDC_CUBE_ONLY
using Matmul = MatmulImpl<OPSIM_MATMUL_ARGUMENTS>;
#else
using Matmul = MatmulClient<OPSIM_MATMUL_ARGUMENTS>;
#endif

}  // namespace AscendC

#undef OPSIM_MATMUL_TEMPLATE
#undef OPSIM_MATMUL_ARGUMENTS
