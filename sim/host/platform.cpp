// The simulated chip, as tiling sees it.
#include <strings.h>

#include <cstdio>

#include "core/chip.h"
#include "host/failure.h"
#include "host/packages.h"
#include "platform/platform_info.h"
#include "tiling/platform/platform_ascendc.h"

namespace opsim {
namespace {

struct PlatformEntry {
    const char* section;
    const char* key;
    uint64_t value;
};

const fe::PlatFormInfos& Required(const fe::PlatFormInfos* platform)
{
    OPSIM_FAIL_IF(!platform, kTilingError, "PlatformAscendC was made from a null pointer");
    return *platform;
}

uint32_t coresShown = 0;

}  // namespace

const Chip& AsTilingSees(const Chip& chip)
{
    if (coresShown == 0) {
        return chip;
    }
    static std::mutex mutex;
    static auto* const smaller = new std::map<std::pair<const Chip*, uint32_t>, Chip>;
    const std::lock_guard lock(mutex);
    Chip& shown = smaller->try_emplace({&chip, coresShown}, chip).first->second;
    shown.vectorCores = std::min(coresShown, chip.vectorCores);
    shown.cubeCores = std::max(1U, shown.vectorCores * chip.cubeCores / chip.vectorCores);
    return shown;
}

}  // namespace opsim

// Tiling is told of only so many vector cores, so that each gets much work from a small tensor. 0 shows all again.
extern "C" void opsim_show_cores(uint32_t count) { opsim::coresShown = count; }

namespace fe {

PlatFormInfos::PlatFormInfos() : chip_(&opsim::AsTilingSees(opsim::CurrentChip())) {}

uint32_t PlatFormInfos::GetCoreNum() const { return coreNum_ ? coreNum_ : chip_->vectorCores; }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& coreType) const
{
    return coreType == "VectorCore" ? chip_->vectorCores : chip_->cubeCores;
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const
{
    const auto local = [&](const char* name) { return chip_->BytesOfMemory(name); };
    const uint64_t sizes[] = {local("L0A"),   local("L0B"), local("L0C"),   local("L1"),
                              chip_->l2Bytes, local("UB"),  chip_->hbmBytes};
    bytes = memory < LocalMemType::RESERVED ? sizes[static_cast<int>(memory)] : 0;
}

void PlatFormInfos::GetLocalMemBw(const LocalMemType& memory, uint64_t& bytesPerCycle) const
{
    bytesPerCycle = memory == LocalMemType::L2    ? chip_->l2BytesPerCycle
                    : memory == LocalMemType::HBM ? chip_->hbmBytesPerCycle
                                                  : 0;
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const
{
    using namespace opsim;
    const PlatformEntry numbers[] = {
        {"version", "NpuArch", chip_->architecture},
        {"SoCInfo", "ai_core_cnt", chip_->cubeCores},
        {"SoCInfo", "cube_core_cnt", chip_->cubeCores},
        {"SoCInfo", "vector_core_cnt", chip_->vectorCores},
        {"SoCInfo", "memory_size", chip_->hbmBytes},
        {"SoCInfo", "l2_size", chip_->l2Bytes},
        {"AICoreSpec", "cube_freq", chip_->clockMhz},
        {"AICoreSpec", "cube_m_size", 16},
        {"AICoreSpec", "cube_n_size", 16},
        {"AICoreSpec", "cube_k_size", 16},
        {"AICoreMemoryRates", "ddr_rate", chip_->hbmBytesPerCycle},
        {"AICoreMemoryRates", "l2_rate", chip_->l2BytesPerCycle},
        {"AICoreSpec", "ub_size", chip_->BytesOfMemory("UB")},
        {"AICoreSpec", "ubblock_size", chip_->core.MemoryOf(Space::Ub).alignment},
        {"AICoreSpec", "fb0_size", chip_->BytesOfMemory("FB")},
        {"AICoreSpec", "bt_size", chip_->BytesOfMemory("BT")},
        {"VectorCoreSpec", "vec_freq", chip_->clockMhz},
        {"VectorCoreSpec", "ub_size", chip_->BytesOfMemory("UB")},
        {"VectorCoreSpec", "ubblock_size", chip_->core.MemoryOf(Space::Ub).alignment},
        {"AICoreSpec", "l1_size", chip_->BytesOfMemory("L1")},
        {"AICoreSpec", "l0_a_size", chip_->BytesOfMemory("L0A")},
        {"AICoreSpec", "l0_b_size", chip_->BytesOfMemory("L0B")},
        {"AICoreSpec", "l0_c_size", chip_->BytesOfMemory("L0C")},
    };
    for (const PlatformEntry& entry : numbers) {
        if (section == entry.section && key == entry.key) {
            value = std::to_string(entry.value);
            return true;
        }
    }
    if (key == "vector_reg_width" && (section == "AICoreSpec" || section == "VectorCoreSpec") &&
        HasVectorRegisters(NpuArch{chip_->architecture})) {
        value = std::to_string(platform_ascendc::PlatformAscendC(nullptr).GetVecRegLen());
        return true;
    }
    // Tiling code tells the generations of the cube unit apart by which of these exist, and by their dtypes.
    const bool isLater = HasVectorRegisters(NpuArch{chip_->architecture});
    constexpr char kIntrinsics[] = "AICoreintrinsicDtypeMap";
    const char* const texts[][3] = {
        {"version", "SoC_version", chip_->name},
        {"version", "Short_SoC_version", chip_->shortSocVersion},
        {"SoCInfo", "core_type_list", "CubeCore,VectorCore"},
        {"SoCInfo", "cube_vector_combine", "split"},
        {kIntrinsics, "Intrinsic_mmad", "s8,f162f32,s4,bf162f32,f322f32,h322f32"},
        {kIntrinsics, "Intrinsic_data_move_out2l1_nd2nz", "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
        {kIntrinsics, "Intrinsic_data_move_l12bt", isLater ? "f16,bf16,f32,s32" : "f16,f32,s32"},
        {kIntrinsics, "Intrinsic_fix_pipe_l0c2out", "f32,s32,f16"},
        {kIntrinsics, "Intrinsic_fix_pipe_l0c2l1", "f32,s32,f16"},
        {kIntrinsics, "Intrinsic_fix_pipe_l0c2ub", isLater ? "f32,s32,f16" : nullptr},
    };
    for (const auto& [inSection, named, text] : texts) {
        if (text && section == inSection && key == named) {
            value = text;
            return true;
        }
    }
    return false;
}

PlatformInfoManager& PlatformInfoManager::Instance()
{
    static PlatformInfoManager manager;
    return manager;
}

uint32_t PlatformInfoManager::InitializePlatformInfo() { return opsim::FindChip() ? 0 : ge::GRAPH_FAILED; }

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional)
{
    const opsim::Chip& chip = PlatFormInfos().SimulatedChip();
    const auto bytes = [&](const char* memory) { return chip.BytesOfMemory(memory); };
    platform.str_info = {chip.shortSocVersion};
    platform.soc_info = {chip.cubeCores, chip.vectorCores, chip.hbmBytes, chip.l2Bytes};
    platform.ai_core_spec = {1.0 * chip.clockMhz,
                             bytes("L0A"),
                             bytes("L0B"),
                             bytes("L0C"),
                             bytes("L1"),
                             bytes("UB"),
                             chip.core.MemoryOf(opsim::Space::Ub).alignment};
    optional = {chip.name, chip.cubeCores};
    return InitializePlatformInfo();
}

uint32_t PlatformInfoManager::GetPlatformInfo(const std::string& socVersion, PlatformInfo& platform,
                                              OptionalInfo& optional)
{
    return platform_ascendc::PlatformAscendCManager::GetInstance(socVersion.c_str())
               ? GetPlatformInfoWithOutSocVersion(platform, optional)
               : ge::GRAPH_FAILED;
}

}  // namespace fe

namespace platform_ascendc {

NpuArch PlatformAscendC::GetCurNpuArch() const
{
    return NpuArch{opsim::Required(platform_).SimulatedChip().architecture};
}
uint32_t PlatformAscendC::GetCoreNum() const { return opsim::Required(platform_).GetCoreNum(); }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return opsim::Required(platform_).SimulatedChip().vectorCores; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return opsim::Required(platform_).SimulatedChip().cubeCores; }

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const
{
    return opsim::Required(platform_).SimulatedChip().systemWorkspaceBytes;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const
{
    const fe::PlatFormInfos& platform = opsim::Required(platform_);
    switch (memory) {
        case CoreMemType::UB: bytes = platform.SimulatedChip().ubBytesReported - reservedUbBytes_; break;
        case CoreMemType::FB: bytes = platform.SimulatedChip().BytesOfMemory("FB"); break;
        case CoreMemType::BT: bytes = platform.SimulatedChip().BytesOfMemory("BT"); break;
        default: platform.GetLocalMemSize(static_cast<fe::LocalMemType>(memory), bytes);
    }
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memory, uint64_t& bytesPerCycle) const
{
    opsim::Required(platform_).GetLocalMemBw(static_cast<fe::LocalMemType>(memory), bytesPerCycle);
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t sliceCount, uint32_t cubeCores, uint32_t vectorCores)
{
    const uint64_t perBlock = cubeCores == 0 || vectorCores < cubeCores ? 1 : vectorCores / cubeCores;
    return (sliceCount + perBlock - 1) / perBlock;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* socVersion)
{
    const opsim::Chip* chip = opsim::FindChip();
    if (!chip) {
        return nullptr;
    }
    if (socVersion && strcasecmp(socVersion, chip->name) != 0 && strcasecmp(socVersion, chip->soc) != 0) {
        // Callers seldom look at the result before they use it.
        std::fprintf(stderr, "opsmath: there is no platform %s, since %s is simulated; OPSMATH_SIM_CHIP chooses\n",
                     socVersion, chip->name);
        return nullptr;
    }
    thread_local fe::PlatFormInfos infos;
    thread_local PlatformAscendC platform(&infos);
    infos = fe::PlatFormInfos(opsim::AsTilingSees(*chip));
    return &platform;
}

}  // namespace platform_ascendc
