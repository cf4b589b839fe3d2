// Calls aclnnReduceMax, which here takes the maximum over the first and last axes of a 2 x 3 x 2 tensor, and checks the
// result.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_reduce_max.h"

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

    const std::vector<float> x = {1, 0.5F, 3, -4, 2, 7, 4, 5, -2, 1, 4, 0};
    const std::vector<float> expected = {5.0F, 3.0F, 7.0F};
    const int64_t xShape[] = {2, 3, 2};
    const int64_t xStrides[] = {6, 2, 1};
    const int64_t yShape[] = {3};
    const int64_t yStrides[] = {1};
    const size_t xBytes = x.size() * sizeof(x[0]);
    const size_t yBytes = expected.size() * sizeof(expected[0]);
    void* xData = nullptr;
    void* yData = nullptr;
    CHECK(aclrtMalloc(&xData, xBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMalloc(&yData, yBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemcpy(xData, xBytes, x.data(), xBytes, ACL_MEMCPY_HOST_TO_DEVICE));
    aclTensor* self = aclCreateTensor(xShape, 3, ACL_FLOAT, xStrides, 0, ACL_FORMAT_ND, xShape, 3, xData);
    aclTensor* out = aclCreateTensor(yShape, 1, ACL_FLOAT, yStrides, 0, ACL_FORMAT_ND, yShape, 1, yData);
    const int64_t axes[] = {0, -1};
    const aclIntArray* dims = aclCreateIntArray(axes, 2);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    void* workspace = nullptr;
    CHECK(aclnnReduceMaxGetWorkspaceSize(self, dims, /* keepDims */ false, out, &workspaceSize, &executor));
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnReduceMax(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));
    std::vector<float> y(expected.size());
    CHECK(aclrtMemcpy(y.data(), yBytes, yData, yBytes, ACL_MEMCPY_DEVICE_TO_HOST));
    for (size_t i = 0; i < y.size(); ++i) {
        std::printf("y[%zu] = %g%s\n", i, y[i], y[i] == expected[i] ? "" : "  WRONG");
    }

    CHECK(aclDestroyTensor(self));
    CHECK(aclDestroyTensor(out));
    CHECK(aclDestroyIntArray(dims));
    CHECK(aclrtFree(xData));
    CHECK(aclrtFree(yData));
    if (workspace != nullptr) {
        CHECK(aclrtFree(workspace));
    }
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    std::puts(y == expected ? "PASS" : "FAIL");
    return y == expected ? 0 : 1;
}
