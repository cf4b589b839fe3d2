// Calls aclnnSigmoid, and compares its result with Expected.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_sigmoid.h"

#define CHECK(call)                                                                                     \
    do {                                                                                                \
        if (const int status = (call); status != ACL_SUCCESS) {                                         \
            const char* cause = aclGetRecentErrMsg();                                                   \
            std::fprintf(stderr, "%s returned %d: %s\n", #call, status, cause != nullptr ? cause : ""); \
            std::exit(1);                                                                               \
        }                                                                                               \
    } while (false)

namespace {

double Expected(double x) { return 1 / (1 + std::exp(-x)); }

struct DeviceTensor {
    void* data = nullptr;
    aclTensor* tensor = nullptr;
};

DeviceTensor Upload(const std::vector<float>& values)
{
    const int64_t shape[] = {static_cast<int64_t>(values.size())};
    const int64_t strides[] = {1};
    const size_t bytes = values.size() * sizeof(float);
    void* data = nullptr;
    CHECK(aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    return {data, aclCreateTensor(shape, 1, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape, 1, data)};
}

}  // namespace

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    const std::vector<float> x = {-2.5F, -0.25F, 0.5F, 0.75F, 1.5F, 3.0F};
    std::vector<float> y(x.size(), -12345.0F);
    const DeviceTensor xDevice = Upload(x);
    const DeviceTensor yDevice = Upload(y);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    void* workspace = nullptr;
    CHECK(aclnnSigmoidGetWorkspaceSize(xDevice.tensor, yDevice.tensor, &workspaceSize, &executor));
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnSigmoid(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));
    const size_t bytes = y.size() * sizeof(float);
    CHECK(aclrtMemcpy(y.data(), bytes, yDevice.data, bytes, ACL_MEMCPY_DEVICE_TO_HOST));

    bool right = true;
    for (size_t i = 0; i < y.size(); ++i) {
        const double expected = Expected(x[i]);
        const bool equal = std::abs(y[i] - expected) <= 1e-6 * expected;
        std::printf("x = %g: y = %g, expected %g%s\n", x[i], y[i], expected, equal ? "" : "  WRONG");
        right = right && equal;
    }

    for (const DeviceTensor& each : {xDevice, yDevice}) {
        CHECK(aclDestroyTensor(each.tensor));
        CHECK(aclrtFree(each.data));
    }
    if (workspace != nullptr) {
        CHECK(aclrtFree(workspace));
    }
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    std::puts(right ? "PASS" : "FAIL");
    return right ? 0 : 1;
}
