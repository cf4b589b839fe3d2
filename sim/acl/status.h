// Refusing a call with a status and its cause.
#pragma once

#include "acl/acl.h"
#include "opsim/recent_error.h"

#define OPSIM_REQUIRE(condition, status, ...) \
    do {                                      \
        if (!(condition)) {                   \
            opsim::RecordError(__VA_ARGS__);  \
            return status;                    \
        }                                     \
    } while (false)

#define OPSIM_REQUIRE_POINTER(pointer) \
    OPSIM_REQUIRE((pointer) != nullptr, ACL_ERROR_INVALID_PARAM, "%s: %s is null", __func__, #pointer)
