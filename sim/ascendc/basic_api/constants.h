// Constants: sizes, positions and integer rounding.
#pragma once

#include "basic_api/qualifiers.h"
#include "opsim/layout_changes.h"

namespace AscendC {

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
#ifdef OPSIM_CUBE_SIDE
constexpr int32_t g_coreType = AIC;
#else
constexpr int32_t g_coreType = AIV;
#endif

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr int32_t MAX_REPEAT_TIMES = 255;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint8_t B8_BYTE_SIZE = 1;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = ONE_REPEAT_HALF_SIZE * MAX_REPEAT_TIMES;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = ONE_REPEAT_FLOAT_SIZE * MAX_REPEAT_TIMES;
constexpr uint64_t FULL_MASK = UINT64_MAX;
constexpr uint32_t TOTAL_UB_SIZE = OPSIM_UB_BYTES;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = OPSIM_UB_BYTES - OPSIM_UB_RESERVED_BYTES;
constexpr uint32_t TMP_UB_OFFSET = OPSIM_UB_BYTES - OPSIM_UB_RESERVED_BYTES;
constexpr uint32_t TMP_UB_SIZE = OPSIM_UB_RESERVED_BYTES;
#if OPSIM_HAS_CUBE
constexpr uint32_t TOTAL_L1_SIZE = OPSIM_L1_BYTES;
constexpr uint32_t TOTAL_L0A_SIZE = OPSIM_L0A_BYTES;
constexpr uint32_t TOTAL_L0B_SIZE = OPSIM_L0B_BYTES;
constexpr uint32_t TOTAL_L0C_SIZE = OPSIM_L0C_BYTES;
#endif
constexpr size_t RESERVED_WORKSPACE = OPSIM_SYSTEM_WORKSPACE_BYTES;
constexpr int32_t K_MAX_DIM = 8;
constexpr int32_t HALF_FACTOR = 2;
constexpr int32_t DOUBLE_FACTOR = 2;
constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1;
constexpr int32_t MIN_REPEAT_TIMES = 0;
constexpr int32_t FULL_MASK_LEN = 128;
constexpr int32_t HALF_MASK_LEN = 64;
constexpr uint16_t MAX_HALF_MASK_LEN = 64;
constexpr uint32_t HALF_REPEAT_SIZE = ONE_REPEAT_HALF_SIZE;
constexpr uint32_t FLOAT_REPEAT_SIZE = ONE_REPEAT_FLOAT_SIZE;
constexpr uint32_t HALF_NUM_PER_BLK = ONE_BLK_HALF_NUM;
constexpr uint32_t FLOAT_NUM_PER_BLK = ONE_BLK_FLOAT_NUM;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr uint32_t BRCB_MAX_REPEAT_SIZE = BRCB_BROADCAST_NUMBER * MAX_REPEAT_TIMES;
constexpr int32_t VREDUCE_PER_REP_OUTPUT = 2;
constexpr int32_t CUBE_MAX_SIZE = 256;
constexpr int32_t BYTE_PER_FRACTAL = 512;
constexpr uint32_t CACHE_LINE_SIZE = 64;
constexpr uint32_t INT4_TWO = 2;
constexpr int32_t QUE_MAX_EVENT = 8;
constexpr int32_t CTRL_48_BIT = 48;
constexpr int32_t CAST_MODE_BIT = 59;
constexpr uint32_t F32_INF = 0x7F800000;
constexpr uint32_t F32_NEG_INF = 0xFF800000;
constexpr uint32_t F32_NAN = 0x7FC00000;

constexpr Hardware GetPhyType(TPosition position)
{
    switch (position) {
        case TPosition::GM:
        case TPosition::CO2: return Hardware::GM;
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::C1:
        case TPosition::SHM:
        case TPosition::TSCM: return Hardware::L1;
        case TPosition::A2: return Hardware::L0A;
        case TPosition::B2: return Hardware::L0B;
        case TPosition::CO1: return Hardware::L0C;
        case TPosition::C2: return Hardware::BIAS;
        case TPosition::C2PIPE2GM: return Hardware::FIXBUF;
        default: return Hardware::UB;
    }
}

// These are 32-bit on the device too, so a 64-bit count is cut here as it is there.
constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint32_t ConstCeil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) { return DivCeil(value, unit) * unit; }
constexpr int32_t CeilDivision(int32_t value, int32_t divisor)
{
    return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}

}  // namespace AscendC

using AscendC::g_coreType;

// The toolkit's is a macro, which a kernel may define first. Our headers always come first, so this must not be one.
constexpr int32_t K_MAX_SHAPE_DIM = 8;

// The room that a kernel has in each memory. The A2 keeps back the last 256 bytes of two.
constexpr uint64_t ASC_UB_SIZE = OPSIM_UB_BYTES - (__NPU_ARCH__ == 2201 ? 256 : 0);
#if OPSIM_HAS_CUBE
constexpr uint64_t ASC_L1_SIZE = OPSIM_L1_BYTES - 256;
constexpr uint64_t ASC_L0A_SIZE = OPSIM_L0A_BYTES;
constexpr uint64_t ASC_L0B_SIZE = OPSIM_L0B_BYTES;
constexpr uint64_t ASC_L0C_SIZE = OPSIM_L0C_BYTES;
constexpr uint64_t ASC_BT_SIZE = OPSIM_BT_BYTES;
#endif
