// Drives Matmul's tiling classes. Each line names a class and then calls, `Name count arguments...`. The answer is a
// line of numbers: GetTiling's status, the tiling's fields and what the other queries give. A refusal's text ends it.
#include <cstdio>
#include <cstring>
#include <string_view>

#include "acl/acl.h"
#include "lib/matmul/bmm_tiling.h"

using namespace matmul_tiling;

template <typename Class, typename Owner, typename Result, typename... Arguments, size_t... place>
void Call(Class& tiler, Result (Owner::*method)(Arguments...), const int* values, std::index_sequence<place...>)
{
    if constexpr (std::is_base_of_v<Owner, Class>) {
        (tiler.*method)(static_cast<Arguments>(values[place])...);
    }
}

template <typename Class, typename Owner, typename Result, typename... Arguments>
void Call(Class& tiler, Result (Owner::*method)(Arguments...), const int* values)
{
    Call(tiler, method, values, std::index_sequence_for<Arguments...>());
}

template <typename Class>
void Answer()
{
    Class tiler(*platform_ascendc::PlatformAscendCManager::GetInstance());
    char name[64];
    for (int count, v[6]; scanf("%63s %d", name, &count) == 2 && strcmp(name, "GetTiling") != 0;) {
        for (int place = 0; place < count && scanf("%d", &v[place]) == 1; ++place) {
        }
        const std::string_view call = name;
#define CALL(Method) call == #Method ? Call(tiler, &MultiCoreMatmulTiling::Method, v) : void()
        CALL(SetAType), CALL(SetBType), CALL(SetCType), CALL(SetBiasType), CALL(EnableBias), CALL(SetShape);
        CALL(SetFixSplit), CALL(SetSplitRange), CALL(SetBufferSpace), CALL(SetTraverse), CALL(SetDequantType);
        CALL(SetSparse), CALL(SetMadType), CALL(SetALayout), CALL(SetBLayout), CALL(SetCLayout), CALL(SetBatchNum);
        CALL(SetBatchInfoForNormal), CALL(SetDim), CALL(SetSingleShape), CALL(SetSingleRange), CALL(SetAlignSplit);
        CALL(EnableMultiCoreSplitK);
        if (call == "SetOrgShape") {
            count == 3 ? tiler.SetOrgShape(v[0], v[1], v[2]) : tiler.SetOrgShape(v[0], v[1], v[2], v[3]);
        } else if (call == "SetMatmulConfigParams") {
            tiler.SetMatmulConfigParams({v[0], false, ScheduleType(v[1]), MatrixTraverse(v[2])});
        }
    }
    AscendC::tiling::TCubeTiling plain;
    optiling::TCubeTiling older;
    int fields[50];
    SysTilingTempBufSize sizes, sizesOfOlder;
    const int status = tiler.GetTiling(plain);
    const char* recent = aclGetRecentErrMsg();
    const std::string cause = recent ? recent : "";
    printf("%d", status);
    tiler.GetTiling(older);
    older.SaveToBuffer(fields, sizeof(fields));
    for (const int field : fields) {
        printf(" %d", field);
    }
    MatmulGetTmpBufSizeV2(plain, sizes);
    MultiCoreMatmulGetTmpBufSize(older, sizesOfOlder);
    const bool agree = !memcmp(fields, &plain, sizeof(plain)) && !memcmp(&sizes, &sizesOfOlder, sizeof(sizes));
    int cores[3] = {}, single[3] = {};
    if constexpr (std::is_same_v<Class, MultiCoreMatmulTiling>) {
        tiler.GetCoreNum(cores[0], cores[1], cores[2]);
        tiler.GetSingleShape(single[0], single[1], single[2]);
    }
    for (const int number : {int{agree}, sizes.l1Size, sizes.l0cSize, tiler.GetBaseM(), tiler.GetBaseN(),
                             tiler.GetBaseK(), cores[0], cores[1], cores[2], single[0], single[1], single[2]}) {
        printf(" %d", number);
    }
    printf("|%s\n|\n", cause.c_str());
    aclGetRecentErrMsg();
    fflush(stdout);
}

// What an operator's tiling asks before it chooses its path.
void PrintPlatform()
{
    fe::PlatFormInfos infos;
    infos.SetCoreNumByCoreType("AiCore");
    printf("%u", platform_ascendc::PlatformAscendC(&infos).GetCoreNum());
    for (const char* key : {"Intrinsic_fix_pipe_l0c2out", "Intrinsic_data_move_l12bt", "Intrinsic_fix_pipe_l0c2ub"}) {
        std::string dtypes = "none";
        infos.GetPlatformRes("AICoreintrinsicDtypeMap", key, dtypes);
        printf(" %s", dtypes.c_str());
    }
}

int main(int count, char**)
{
    if (count > 1) {
        PrintPlatform();
        return 0;
    }
    for (char name[64]; scanf("%63s", name) == 1;) {
        name[1] == 'u'   ? Answer<MultiCoreMatmulTiling>()
        : name[0] == 'B' ? Answer<BatchMatmulTiling>()
                         : Answer<MatmulApiTiling>();
    }
}
