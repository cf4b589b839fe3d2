// Calls aclnnCumsum on two rows, and checks the result.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_cumsum.h"

#define CHECK(call)                                                                                     \
    do {                                                                                                \
        if (const int status = (call); status != ACL_SUCCESS) {                                         \
            const char* cause = aclGetRecentErrMsg();                                                   \
            std::fprintf(stderr, "%s returned %d: %s\n", #call, status, cause != nullptr ? cause : ""); \
            std::exit(1);                                                                               \
        }                                                                                               \
    } while (false)

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    const std::vector<float> x = {1.0F, 2.0F, 3.5F, -4.0F, 0.25F, 10.0F};
    const std::vector<float> expected = {1.0F, 3.0F, 6.5F, -4.0F, -3.75F, 6.25F};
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
    void* workspace = nullptr;
    CHECK(aclnnCumsumGetWorkspaceSize(self, /* dim */ 1, ACL_FLOAT, out, &workspaceSize, &executor));
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnCumsum(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));

    std::vector<float> y(x.size());
    CHECK(aclrtMemcpy(y.data(), bytes, outData, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    bool right = true;
    for (size_t i = 0; i < y.size(); ++i) {
        const bool close = std::fabs(y[i] - expected[i]) <= 0.0F;
        std::printf("y[%zu] = %g%s\n", i, y[i], close ? "" : "  WRONG");
        right = right && close;
    }

    CHECK(aclDestroyTensor(self));
    CHECK(aclDestroyTensor(out));
    CHECK(aclrtFree(selfData));
    CHECK(aclrtFree(outData));
    if (workspace != nullptr) {
        CHECK(aclrtFree(workspace));
    }
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    std::puts(right ? "PASS" : "FAIL");
    return right ? 0 : 1;
}
