// What the other runtime libraries need of the simulated device.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "core/launch.h"

namespace opsim {

// The memory that a task needs until it has ended. The task fails if any of it is freed before.
struct Uses {
    std::string taskName;
    std::vector<const void*> addresses;
    bool mayWriteAll = true;
};

// Queues work behind all that the stream holds; null is the default stream. A failed task makes the next
// synchronisation of the stream return 507035 with the task's report; later tasks still run.
aclError Enqueue(aclrtStream stream, std::function<LaunchResult()> task, const Uses& uses = {});

// The bytes from `pointer` to the requested end of its aclrtMalloc allocation; -1 if it lies in none.
int64_t DeviceBytesFrom(const void* pointer);

}  // namespace opsim
