// What tiling may ask about the chip.
#pragma once

#include <cstdint>

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A = 0, L0_B = 1, L0_C = 2, L1 = 3, L2 = 4, UB = 5, HBM = 6, FB = 7, BT = 8, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
    ASCEND910 = 0,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_55,
    AS31XM1,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    RESERVED_VERSION = 99999,
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

    SocVersion GetSocVersion() const { return opsim::SocOf<SocVersion>(GetCurNpuArch()); }
    NpuArch GetCurNpuArch() const;
    uint32_t GetCoreNum() const;
    uint32_t GetCoreNumAiv() const;
    uint32_t GetCoreNumAic() const;
    // Only the Atlas inference series has vector cores beside its AI Cores.
    uint32_t GetCoreNumVector() const { return 0; }
    uint32_t GetVecRegLen() const { return 256; }

    void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
    void GetCoreMemBw(const CoreMemType& memory, uint64_t& bytesPerCycle) const;
    void ReserveLocalMemory(ReservedSize size) { reservedUbBytes_ = 8192U << static_cast<int>(size); }
    uint32_t GetLibApiWorkSpaceSize() const;
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1 << 20; }
    uint32_t GetResCubeGroupWorkSpaceSize() const { return 1 << 20; }

    // The blocks that give `sliceCount` vector cores when each block is one cube core with its vector cores.
    static uint32_t CalcTschNumBlocks(uint32_t sliceCount, uint32_t cubeCores, uint32_t vectorCores);
    static uint32_t CalcTschBlockDim(uint32_t sliceCount, uint32_t cubeCores, uint32_t vectorCores)
    {
        return CalcTschNumBlocks(sliceCount, cubeCores, vectorCores);
    }

private:
    fe::PlatFormInfos* platform_;
    uint32_t reservedUbBytes_ = 0;
};

class PlatformAscendCManager {
public:
    // The simulated chip; null if `socVersion` names another.
    static PlatformAscendC* GetInstance(const char* socVersion = nullptr);
};

}  // namespace platform_ascendc
