// Calls aclnnFloor and aclnnInplaceFloor, and compares their results with std::floor.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_floor.h"

#define CHECK(call)                                                                                     \
    do {                                                                                                \
        if (const int status = (call); status != ACL_SUCCESS) {                                         \
            const char* cause = aclGetRecentErrMsg();                                                   \
            std::fprintf(stderr, "%s returned %d: %s\n", #call, status, cause != nullptr ? cause : ""); \
            std::exit(1);                                                                               \
        }                                                                                               \
    } while (false)

namespace {

using Launcher = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

void RunAndWait(Launcher launch, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)
{
    void* workspace = nullptr;
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(launch(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));
    if (workspace != nullptr) {
        CHECK(aclrtFree(workspace));
    }
}

bool HoldsFloorOf(const std::vector<float>& x, const void* device, const char* title)
{
    std::vector<float> y(x.size());
    const size_t bytes = y.size() * sizeof(float);
    CHECK(aclrtMemcpy(y.data(), bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    bool right = true;
    for (size_t i = 0; i < x.size(); ++i) {
        const bool equal = y[i] == std::floor(x[i]);
        std::printf("%s(%g) = %g%s\n", title, x[i], y[i], equal ? "" : "  WRONG");
        right = right && equal;
    }
    return right;
}

}  // namespace

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    const std::vector<float> x = {-2.5F, -0.25F, 0.75F, 3.0F, 8388607.5F, -1e30F};
    const int64_t shape[] = {2, 3};
    const int64_t strides[] = {3, 1};
    const size_t bytes = x.size() * sizeof(float);
    void* selfData = nullptr;
    void* outData = nullptr;
    CHECK(aclrtMalloc(&selfData, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMalloc(&outData, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemcpy(selfData, bytes, x.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    aclTensor* self = aclCreateTensor(shape, 2, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape, 2, selfData);
    aclTensor* out = aclCreateTensor(shape, 2, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape, 2, outData);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    CHECK(aclnnFloorGetWorkspaceSize(self, out, &workspaceSize, &executor));
    RunAndWait(aclnnFloor, workspaceSize, executor, stream);
    bool right = HoldsFloorOf(x, outData, "floor");

    CHECK(aclnnInplaceFloorGetWorkspaceSize(self, &workspaceSize, &executor));
    RunAndWait(aclnnInplaceFloor, workspaceSize, executor, stream);
    right = HoldsFloorOf(x, selfData, "in-place floor") && right;

    CHECK(aclDestroyTensor(self));
    CHECK(aclDestroyTensor(out));
    CHECK(aclrtFree(selfData));
    CHECK(aclrtFree(outData));
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    std::puts(right ? "PASS" : "FAIL");
    return right ? 0 : 1;
}
