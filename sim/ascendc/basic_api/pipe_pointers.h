// Toolkit variables: those behind GetTPipePtr, which the manual's examples assign to.
#pragma once

#include "basic_api/pipe.h"

namespace opsim {

void SetPipeOfCore(AscendC::TPipe* pipe);

struct PipeOfCore {
    void operator=(AscendC::TPipe* pipe) const { SetPipeOfCore(pipe); }
    operator AscendC::TPipe*() const { return GetTPipePtr(); }
    AscendC::TPipe* operator->() const { return GetTPipePtr(); }
};

}  // namespace opsim

inline constexpr opsim::PipeOfCore g_cubeTPipePtr, g_vecTPipePtr;
