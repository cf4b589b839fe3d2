// The base of tiling classes in the namespace of each operator repository, for one that has no such header itself.
#pragma once

#include "tiling_base_class.h"
#include "tiling_util.h"

OPSIM_IN_EACH_REPOSITORY(using Base::AiCoreParams; using Base::CompileInfoCommon; using Base::TilingBaseClass;)
