#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(MatMul, ASCENDC_TPL_UINT_DECL(schedule, 1, ASCENDC_TPL_UI_LIST, 0));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(schedule, ASCENDC_TPL_UI_LIST, 0)));
