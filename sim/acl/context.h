// Contexts, which tie a thread to a device and own its streams.
#pragma once

#include <memory>

#include "acl/acl.h"

namespace opsim {

struct Context {
    int32_t device;
    aclrtStream defaultStream = nullptr;
};

// The calling thread's context; null, with the error recorded under `caller`, if it has none.
std::shared_ptr<Context> CurrentContext(const char* caller);

}  // namespace opsim
