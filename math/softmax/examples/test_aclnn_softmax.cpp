// Calls aclnnSoftmax on two rows, one of them large and masked, and checks the result.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_softmax.h"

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

    const std::vector<float> x = {0.0F, std::log(2.0F), std::log(5.0F), 1000.0F, -INFINITY, 1000.0F};
    const std::vector<float> expected = {0.125F, 0.25F, 0.625F, 0.5F, 0.0F, 0.5F};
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
    CHECK(aclnnSoftmaxGetWorkspaceSize(self, /* dim */ -1, out, &workspaceSize, &executor));
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnSoftmax(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));

    std::vector<float> y(x.size());
    CHECK(aclrtMemcpy(y.data(), bytes, outData, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    bool right = true;
    for (size_t i = 0; i < y.size(); ++i) {
        const bool close = std::fabs(y[i] - expected[i]) <= 1e-6F;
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
