// Linked into libcust_opapi.so, so that its wrappers find their own package even with no environment set.
#include "opsim/package.h"

namespace {

__attribute__((constructor)) void AddOwnPackage()
{
    static const char kInThisLibrary = 0;
    opsim_add_package_of(&kInThisLibrary);
}

}  // namespace
