// Template arguments and tiling data.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct TypedTilingData {
    int32_t value;
};

ASCENDC_TPL_ARGS_DECL(Typed, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT8, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_UINT_DECL(mode, 2, ASCENDC_TPL_UI_LIST, 10, 20, 30));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_INT8),
                                     ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_LIST, 10, 30)));
