/* The simulated ACL runtime. Usable from C. */
#pragma once

/* Programs written for CANN often rely on these arriving with it. */
#include <stdio.h>
#include <string.h>

#include "../opsim/host_fp16.h"
#include "acl_rt.h"

#define aclmdlRI _Pragma("GCC error \"the simulator cannot capture a stream into an aclmdlRI\"") void*

#ifdef __cplusplus
extern "C" {
#endif

ACL_FUNC_VISIBILITY aclError aclInit(const char* configPath);
ACL_FUNC_VISIBILITY aclError aclFinalize(void);
ACL_FUNC_VISIBILITY const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
