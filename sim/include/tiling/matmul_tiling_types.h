// What the host tells Matmul's tiling classes.
#pragma once

#include <cstdint>
#include <map>

#include "graph/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

#if !defined(__NPU_HOST__) && !defined(__NPU_ARCH__)
using half = double;
#endif

constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

// Up to DT_UINT2 these have the numbers of ge::DataType, from which tiling code casts them.
// A kernel has macros of the same names; see opsim/graph_numbers.h.
#pragma push_macro("OPSIM_DTYPE_NUMBER")
#undef OPSIM_DTYPE_NUMBER
#define OPSIM_DTYPE_NUMBER(name, number) name
// clang-format off
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64,
    DT_DOUBLE, DT_BOOL, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_COMPLEX64, DT_COMPLEX128, DT_QINT8,
    DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF, DT_DUAL, DT_VARIANT, DT_BF16,
    DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_BFLOAT16, DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2,
    DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX, OpsimFirstDataType = 0
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX
};
// clang-format on
#pragma pop_macro("OPSIM_DTYPE_NUMBER")
constexpr opsim::numbered::First<DataType> operator*(DataType, opsim::numbered::Mark) { return {}; }

extern const std::map<DataType, uint32_t> DTYPE_BYTE_TAB, DTYPE_BIT_TAB;

enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class TilingPolicy : int32_t { FIXED_A_TSCM, FIXED_B_TSCM, FIXED_A_B_TSCM, NO_POLICY };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
    int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

struct MatTilingType {
    TPosition pos = TPosition::GM;
    CubeFormat type = CubeFormat::ND;
    DataType dataType = DataType::DT_FLOAT;
    bool isTrans = false, isDB = false, hasSetScaleType = false;
    TPosition scalePos = TPosition::GM;
    CubeFormat scaleType = CubeFormat::ND;
    bool isScaleTrans = false;
};

struct BufferPool {
    int32_t l1Size, l0CSize, ubSize, l0ASize, l0BSize, btSize;
    int32_t l1AlignSize, l0CAlignSize, l0AAlignSize, l0BAlignSize, ubAlignSize;
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
    MatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                       ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse traverseIn = MatrixTraverse::NOSET, bool enVecND2NZIn = false)
        : mmConfigType(mmConfigTypeIn),
          enableL1CacheUB(enableL1CacheUBIn),
          scheduleType(scheduleTypeIn),
          traverse(traverseIn),
          enVecND2NZ(enVecND2NZIn)
    {
    }

    int32_t mmConfigType;  // 0 for the template Norm, 1 for MDL
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

}  // namespace matmul_tiling
