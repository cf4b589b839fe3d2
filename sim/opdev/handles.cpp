#include "opdev/handles.h"

#include <mutex>
#include <set>

#include "opdev/op_log.h"

namespace opsim::opdev {
namespace {

// Never destroyed: a caller's static objects may outlive this library's.
auto& liveHandles = *new std::set<const void*>;
std::mutex liveHandlesMutex;

}  // namespace

void Register(const void* handle)
{
    const std::lock_guard lock(liveHandlesMutex);
    liveHandles.insert(handle);
}

bool Unregister(const void* handle)
{
    const std::lock_guard lock(liveHandlesMutex);
    return liveHandles.erase(handle) != 0;
}

aclnnStatus CheckExecutor(const aclOpExecutor* executor, aclnnStatus ifNull)
{
    CHECK_COND(executor != nullptr, ifNull, "executor is null");
    const std::lock_guard lock(liveHandlesMutex);
    CHECK_COND(liveHandles.count(executor), ACLNN_ERR_PARAM_INVALID,
               "executor has been freed, or came from no first phase; the second phase frees it unless "
               "aclSetAclOpExecutorRepeatable was called");
    return ACLNN_SUCCESS;
}

}  // namespace opsim::opdev
