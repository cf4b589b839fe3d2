// The chip's figures under the names of CANN's platform files.
#pragma once

#include <cstdint>
#include <string>

namespace opsim {
struct Chip;
}

namespace fe {

enum class LocalMemType { L0_A = 0, L0_B = 1, L0_C = 2, L1 = 3, L2 = 4, UB = 5, HBM = 6, RESERVED };

class PlatFormInfos {
public:
    // The chip that is being simulated.
    PlatFormInfos();
    explicit PlatFormInfos(const opsim::Chip& chip) : chip_(&chip) {}

    // Of vector cores, unless SetCoreNumByCoreType chose another type.
    uint32_t GetCoreNum() const;
    void SetCoreNumByCoreType(const std::string& coreType) { coreNum_ = GetCoreNumByType(coreType); }
    // "AiCore", "CubeCore" or "VectorCore".
    uint32_t GetCoreNumByType(const std::string& coreType) const;
    void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const;
    void GetLocalMemBw(const LocalMemType& memory, uint64_t& bytesPerCycle) const;
    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const
    {
        return GetPlatformRes(section, key, value);
    }

    const opsim::Chip& SimulatedChip() const { return *chip_; }

private:
    const opsim::Chip* chip_;
    uint32_t coreNum_ = 0;
};

}  // namespace fe
