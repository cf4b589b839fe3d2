#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

#define KEYED_LAST 40U

ASCENDC_TPL_ARGS_DECL(Keyed, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT16, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_UINT_DECL(mode, 4, ASCENDC_TPL_UI_MIX, 2, 10, 12, 20, 21, 5, KEYED_LAST),
                      ASCENDC_TPL_BOOL_DECL(large, 0, 1), );

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_INT16),
                                     ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_MIX, 1, 11, 12, 21, KEYED_LAST),
                                     ASCENDC_TPL_BOOL_SEL(large, false, true)), );
