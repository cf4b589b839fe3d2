// The objects that callers hold, so that one used after its end is an error and not a crash.
#pragma once

#include "aclnn/acl_meta.h"

namespace opsim::opdev {

void Register(const void* handle);
// Whether it was registered.
bool Unregister(const void* handle);

// Records the cause unless it is an executor that a first phase returned and that has not been freed.
aclnnStatus CheckExecutor(const aclOpExecutor* executor, aclnnStatus ifNull);

}  // namespace opsim::opdev
