// Kernels for test_launch_state.py.
#include "kernel_support.h"

KERNEL number_blocks(int64_t* y)
{
    y[GetBlockIdx() * 8] = get_block_idx();
    y[GetBlockIdx() * 8 + 1] = get_block_num();
}

KERNEL read_program_counter(int64_t* y)
{
    for (int round = 0; round < 2; ++round) {
        *y++ = GetProgramCounter();
        *y++ = GetProgramCounter();
    }
}

// Gives offsets from `workspace`.
KERNEL set_workspaces(GM_ADDR workspace, int64_t* y)
{
    *y++ = GetUserWorkspace(workspace) - workspace;
    SetSysWorkspace(workspace + 32);
    *y++ = GetSysWorkSpacePtr() - workspace;
    SetSysWorkspace(workspace + 64);
    *y++ = GetSysWorkSpacePtr() - workspace;
    SetSysWorkspaceForce(workspace + 96);
    *y++ = GetSysWorkSpacePtr() - workspace;
    *y++ = GetUserWorkspace(workspace + 96) - workspace;
}

// Adds 1 to x under whatever mask is left, and copies it to y under whatever atomic mode is.
KERNEL init_soc_state(GM_ADDR x, GM_ADDR y)
{
    Staging staging;
    staging.Load(x, 64);
    SetAtomicAdd<int32_t>();
    SetMaskCount();
    SetVectorMask<int32_t, MaskMode::COUNTER>(3);
    InitSocState();
    Adds<int32_t, false>(staging.ub, staging.ub, 1, MASK_PLACEHOLDER, 1, {});
    staging.Store(y, 64);
}

KERNEL add_as_floats_then_overwrite(GM_ADDR x, GM_ADDR y)
{
    Staging<float> staging;
    staging.Load(x, 8);
    SetAtomicAdd<int32_t>();
    SetAtomicType<float>();
    staging.Store(y, 8);
    DisableDmaAtomic();
    staging.Store(y + 32, 8);
}

KERNEL read_saturation(bool* y, bool ofFloats, bool ofCasts)
{
    SetSaturationFlag<SaturationMode::FLOAT>(ofFloats);
    SetSaturationFlag<SaturationMode::CAST>(ofCasts);
    y[0] = GetSaturationFlag<SaturationMode::FLOAT>();
    y[1] = GetSaturationFlag<SaturationMode::CAST>();
}

struct Tile {
    int32_t rows;
    int32_t columns;
};

struct Tiling {
    int32_t count;
    Tile tile;
};

// In an operator, the build takes this from the registrations.
#define OPSIM_TILING_STRUCT Tiling

KERNEL read_tiling(int32_t* y, GM_ADDR tiling)
{
    REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR < 9", Tiling);
    KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA(whole, tiling);
    GET_TILING_DATA_MEMBER(Tiling, tile, member, tiling);
    GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, pointer, tiling);
    COPY_TILING_WITH_STRUCT(Tile, pointer->tile, copy);
    *y++ = whole.count;
    *y++ = whole.tile.columns;
    *y++ = member.rows;
    *y++ = member.columns;
    *y++ = copy->rows;
    *y++ = copy->columns;
    *y++ = copy != &pointer->tile;
}

KERNEL branch_on_keys(int32_t* y)
{
    if (TILING_KEY_LIST(1, 2)) {
        *y = 12;
    } else if (TILING_KEY_LIST(3, 40)) {
        *y = 340;
    }
}

KERNEL find_in_list(GM_ADDR list, uint64_t* y, uint32_t index)
{
    ListTensorDesc tensors;
    tensors.Init(list);
    uint64_t shape[8];
    TensorDesc<int32_t> desc;
    desc.SetShapeAddr(shape);
    tensors.GetDesc(desc, index);
    *y++ = desc.GetIndex();
    *y++ = reinterpret_cast<uint64_t>(desc.GetDataPtr());
    *y++ = reinterpret_cast<uint64_t>(tensors.GetDataPtr<int32_t>(index));
}
