// The names under which the other operator repositories log and check.
#pragma once

#include "log/log.h"

#define OP_TILING_CHECK OP_CHECK_IF
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT
#define OPS_REPORT_VECTOR_INNER_ERR D_OP_LOGE
#define OPS_REPORT_CUBE_INNER_ERR D_OP_LOGE
#define CUBE_INNER_ERR_REPORT D_OP_LOGE
#define OPS_ERR_IF OP_CHECK_IF
#define OPS_LOG_D D_OP_LOGD
#define OPS_LOG_I D_OP_LOGI
#define OPS_LOG_W D_OP_LOGW
#define OPS_LOG_E D_OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILIING D_OP_LOGE
#define VECTOR_INFER_SHAPE_INNER_ERR_REPORT(subject, message) D_OP_LOGE(subject, "%s", opsim::LogText(message).c_str())
