// Uses that the manual rules out, though it is plain what they should compute.
#include "cube/matmul/object.h"

namespace opsim::mm {

void WarnIf(bool departs, const char* what, CallSite at)
{
    if (departs) {
        RunningCore::Current().Fault(kOutsideManual, at, "%s", what);
    }
}

void WarnOfTypes(const Signature& signature, CallSite at)
{
    const MatmulConfig& config = signature.constants.cfg;
    const bool isBatch = signature.a.layout != LayoutMode::NONE;
    const bool isDual = signature.isClient && config.enableMixDualMaster;
    const bool writesGlobal = signature.c.position == AscendC::TPosition::GM;
    WarnIf(config.doIBShareNorm && !signature.isClient, "the IBShare template is only for mixed kernels", at);
    WarnIf(config.isEnableChannelSplit && !writesGlobal, "isEnableChannelSplit is only for a C at GM", at);
    WarnIf(signature.a.layout == LayoutMode::NORMAL && !config.isBiasBatch &&
               config.batchMode == BatchMode::SINGLE_LARGE_THAN_L1,
           "SINGLE_LARGE_THAN_L1 needs isBiasBatch", at);
    WarnIf(isDual && !config.doNorm && !config.doMultiDataLoad,
           "enableMixDualMaster is only for the Norm and the MDL template", at);
    if (config.scheduleType == ScheduleType::OUTER_PRODUCT) {
        WarnIf(config.doBasicBlock, "the BasicBlock template has no OUTER_PRODUCT", at);
        WarnIf(!writesGlobal, "OUTER_PRODUCT is only for a C at GM", at);
        WarnIf(signature.isClient && !isDual && !isBatch, "a vector core has OUTER_PRODUCT only for batches", at);
    }
}

void WarnIfDual(const Object& object, const char* call, CallSite at)
{
    if (object.signature->isClient && object.config().enableMixDualMaster && Core::Current().IsCube()) {
        RunningCore::Current().Fault(kOutsideManual, at, "enableMixDualMaster has no %s", call);
    }
}

}  // namespace opsim::mm
