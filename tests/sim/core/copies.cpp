// Kernels for test_copies.py. `ub` gives the UB's contents before a copy into it, and receives them afterwards.
#include "kernel_support.h"

constexpr uint32_t kUbElements = 2048;

KERNEL count_form(GM_ADDR x, GM_ADDR y, uint32_t count)
{
    Staging<uint16_t> staging;
    staging.Load(x, count);
    DataCopy(staging.ub[1024], staging.ub, count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global<uint16_t>(y), staging.ub[1024], count);
}

enum Path { kIn, kOut, kWithin };

KERNEL block_form(GM_ADDR gm, GM_ADDR ub, Path path, uint16_t count, uint16_t length, uint16_t srcGap, uint16_t dstGap)
{
    Staging<uint16_t> staging;
    staging.Load(ub, kUbElements);
    const DataCopyParams params{count, length, srcGap, dstGap};
    if (path == kIn) {
        DataCopy(staging.ub, Global<uint16_t>(gm), params);
    } else if (path == kOut) {
        DataCopy(Global<uint16_t>(gm), staging.ub, params);
    } else {
        DataCopy(staging.ub[1024], staging.ub, params);
    }
    staging.Store(ub, kUbElements);
}

KERNEL pad_in(GM_ADDR x, GM_ADDR ub, uint16_t count, uint16_t bytes, uint16_t srcGap, uint16_t dstGap, uint8_t left,
              uint8_t right, int form)
{
    Staging<uint16_t> staging;
    staging.Load(ub, kUbElements);
    const GlobalTensor<uint16_t> source = Global<uint16_t>(x);
    if (form == 0) {
        DataCopyPad(staging.ub, source, {count, bytes, srcGap, dstGap, 0}, {true, left, right, 777});
    } else if (form == 1) {
        DataCopyPad(staging.ub, source, {count, bytes, srcGap, dstGap}, {true, left, right, 777});
    } else {
        SetPadValue<uint16_t>(777);
        DataCopyPad(staging.ub, source, {count, bytes, srcGap, dstGap, 0}, {false, left, right, 5});
    }
    staging.Store(ub, kUbElements);
}

KERNEL pad_out(GM_ADDR ub, GM_ADDR y, uint16_t count, uint32_t bytes, uint32_t srcGap, uint32_t dstGap)
{
    Staging<uint8_t> staging(8192);
    staging.Load(ub, 8192);
    DataCopyPad(Global<uint8_t>(y)[1], staging.ub, {count, bytes, srcGap, dstGap, 0});
}

// The manual's example, there and back.
KERNEL slices(GM_ADDR x, GM_ADDR packed, GM_ADDR spread)
{
    Staging<float> staging;
    const SliceInfo wide[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
    const SliceInfo narrow[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
    DataCopy(staging.ub, Global<float>(x), narrow, wide, 2);
    staging.Store(packed, 96);
    DataCopy(Global<float>(spread), staging.ub, wide, narrow, 2);
}

KERNEL nd_to_nz(GM_ADDR x, GM_ADDR ub)
{
    Staging<uint16_t> staging;
    staging.Load(ub, kUbElements);
    DataCopy(staging.ub, Global<uint16_t>(x), Nd2NzParams{2, 2, 24, 144, 48, 11, 2, 96});
    staging.Store(ub, kUbElements);
}

KERNEL nz_to_nd(GM_ADDR ub, GM_ADDR y)
{
    Staging<float> staging;
    staging.Load(ub, 512);
    DataCopy(Global<float>(y), staging.ub, Nz2NdParamsFull{2, 4, 32, 1, 4, 144, 40});
}

KERNEL fill(GM_ADDR y, uint64_t count)
{
    GlobalTensor<half> out = Global<half>(y)[1];
    InitGlobalMemory(out, count, half(1.5));
}

KERNEL elements(GM_ADDR x, GM_ADDR y)
{
    Staging staging;
    LocalTensor<int32_t> ub = staging.ub;
    GlobalTensor<int32_t> in = Global(x);
    GlobalTensor<int32_t> out = Global(y);
    ub.SetValue(0, in.GetValue(3));
    ub(1) = in(4) + ub(0);
    reinterpret_cast<__ubuf__ int32_t*>(ub[2].GetPhyAddr())[0] = in.GetPhyAddr()[5];
    ub.ReinterpretCast<int16_t>().SetValue(6, 1);
    ub.ReinterpretCast<int16_t>().SetValue(7, 2);
    ub[8][-4].SetValue(0, ub[24].GetSize());
    ub.SetValue(5, 0);
    ub.ReinterpretCast<int4b_t>().SetValue(41, -3);
    ub.SetValue(6, ub.ReinterpretCast<int4b_t>().GetValue(41));
    ub.SetValue(7, LocalTensor<int32_t>(TPosition::VECCALC, 0, 8).GetValue(1));
    staging.Store(y, 8);
    out.SetValue(16, ReadGmByPassDCache(reinterpret_cast<__gm__ int32_t*>(x) + 6));
    out(17) = static_cast<uint32_t>(ub[16].GetPhyAddr());
}

KERNEL intrinsics(GM_ADDR x, GM_ADDR y)
{
    Staging<uint16_t> staging;
    auto* ub = reinterpret_cast<__ubuf__ uint16_t*>(staging.ub.GetPhyAddr());
    set_mov_pad_val(777);
    copy_gm_to_ubuf_align_b16(ub, reinterpret_cast<GM_ADDR*>(get_para_base())[0], 0, 1, 6, 1, 0, 0, 0);
    copy_gm_to_ubuf(ub + 16, x, 0, 1, 1, 0, 0);
    DataCopyGM2UBImpl(ub + 64, reinterpret_cast<uint16_t*>(x), {1, 1, 0, 0});
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_ubuf(ub + 32, ub, 0, 1, 2, 0, 0);
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm(y, ub + 32, 0, 1, 1, 0, 0);
    copy_ubuf_to_gm_align_b16(y + 32, ub + 48, 0, 1, 4, 0, 0, 0, 0);
    DataCopyUB2GMImpl(reinterpret_cast<uint16_t*>(y) + 19, ub + 64, {1, 1, 0, 0});
}

KERNEL describe_list(GM_ADDR list, GM_ADDR y, uint32_t index, GM_ADDR, GM_ADDR)
{
    ListTensorDesc tensors(list);
    uint64_t shape[8];
    TensorDesc<int32_t> desc;
    desc.SetShapeAddr(shape);
    tensors.GetDesc(desc, index);  // blamed
    const uint64_t facts[] = {tensors.GetSize(), desc.GetDim(), desc.GetShape(desc.GetDim() - 1),
                              desc.GetDataObj().GetSize(), uint64_t(desc.GetDataObj().GetValue(1))};
    for (int fact = 0; fact < 5; ++fact) {
        Global<uint64_t>(y).SetValue(fact, facts[fact]);
    }
}

KERNEL print(GM_ADDR x)
{
    AscendC::printf("core %d: %5.2f %s %x %lu 100%%\n", GetBlockIdx(), half(1.5), "text", 255, UINT64_MAX);
    if (GetBlockIdx() == 0) {
        Staging<int16_t> staging;
        staging.Load(x, 16);
        const uint32_t shape[] = {2, 2};
        DumpTensor(staging.ub, 7, 4, ShapeInfo(2, shape));
        DumpAccChkPoint(Global<int16_t>(x), 8, 2, 3);
    }
}
