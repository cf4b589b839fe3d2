// Tiling in steps, as a class that an operator derives from.
#pragma once

#include <memory>
#include <string>

#include "graph/utils/type_utils.h"
#include "tiling_base_util.h"

#define ASCENDC_EXTERN_C

namespace Ops::Base {

struct AiCoreParams {
    uint64_t ubSize = 0;
    union {
        uint64_t numBlocks = 0;
        uint64_t blockDim;  // its name in the other repositories
    };
    uint64_t aicNum = 0;
    uint64_t l1Size = 0;
    uint64_t l0aSize = 0;
    uint64_t l0bSize = 0;
    uint64_t l0cSize = 0;
};

struct CompileInfoCommon {
    uint32_t aivNum;
    uint32_t aicNum;
    uint64_t ubSize;
    uint64_t l1Size;
    uint64_t l0aSize;
    uint64_t l0bSize;
    uint64_t l0cSize;
    uint64_t l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
    uint32_t rsvd;
};

class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;

    // GRAPH_PARAM_INVALID means that this class does not apply, and that the next one should be tried.
    ge::graphStatus DoTiling();
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

protected:
    // In the order in which they are called.
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual void DumpTilingInfo() { D_OP_LOGD(context_, "tiling data: %s", GetTilingDataDebugStr().c_str()); }

    static uint32_t CalcTschBlockDim(uint32_t sliceCount, uint32_t cubeCores, uint32_t vectorCores)
    {
        return platform_ascendc::PlatformAscendC::CalcTschNumBlocks(sliceCount, cubeCores, vectorCores);
    }

    std::string GetShapeDebugStr(const gert::Shape& shape) const { return ToString(shape); }
    std::string GetTensorDebugStr(const gert::StorageShape* shape, const gert::CompileTimeTensorDesc* desc) const;
    std::string GetTilingContextDebugStr() const;
    std::string GetTilingDataDebugStr() const;
    void DefaultTilingInfoDump() { TilingBaseClass::DumpTilingInfo(); }

    gert::TilingContext* context_ = nullptr;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0;
    uint64_t tilingKey_ = 0;
    AiCoreParams aicoreParams_;
};

}  // namespace Ops::Base
