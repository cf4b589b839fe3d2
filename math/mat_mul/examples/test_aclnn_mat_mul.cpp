// Calls aclnnMatMul as a linear layer does, with a transposed weight and a bias, and checks the result.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_mat_mul.h"

#define CHECK(call)                                                                                     \
    do {                                                                                                \
        if (const int status = (call); status != ACL_SUCCESS) {                                         \
            const char* cause = aclGetRecentErrMsg();                                                   \
            std::fprintf(stderr, "%s returned %d: %s\n", #call, status, cause != nullptr ? cause : ""); \
            std::exit(1);                                                                               \
        }                                                                                               \
    } while (false)

namespace {

struct DeviceTensor {
    void* data = nullptr;
    aclTensor* tensor = nullptr;
};

// Of rank 1 or 2.
DeviceTensor Upload(const std::vector<int64_t>& shape, const std::vector<float>& values)
{
    const int64_t strides[] = {shape.size() == 2 ? shape[1] : 1, 1};
    const size_t bytes = values.size() * sizeof(float);
    DeviceTensor made;
    CHECK(aclrtMalloc(&made.data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemcpy(made.data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    made.tensor = aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape.data(),
                                  shape.size(), made.data);
    return made;
}

}  // namespace

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    const std::vector<float> expected = {-1.5F, 9.0F, -1.5F, 22.5F};
    std::vector<float> y(expected.size());
    const DeviceTensor x = Upload({2, 3}, {1, 2, 3, 4, 5, 6});
    const DeviceTensor weight = Upload({2, 3}, {1, 0, -1, 2, 2, 0.5F});
    const DeviceTensor bias = Upload({2}, {0.5F, 1.5F});
    const DeviceTensor out = Upload({2, 2}, y);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    void* workspace = nullptr;
    CHECK(aclnnMatMulGetWorkspaceSize(x.tensor, weight.tensor, bias.tensor, /* transposeX1 */ false,
                                      /* transposeX2 */ true, out.tensor, &workspaceSize, &executor));
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnMatMul(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));

    const size_t bytes = y.size() * sizeof(float);
    CHECK(aclrtMemcpy(y.data(), bytes, out.data, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    for (size_t i = 0; i < y.size(); ++i) {
        std::printf("y[%zu] = %g%s\n", i, y[i], y[i] == expected[i] ? "" : "  WRONG");
    }

    for (const DeviceTensor& each : {x, weight, bias, out}) {
        CHECK(aclDestroyTensor(each.tensor));
        CHECK(aclrtFree(each.data));
    }
    if (workspace != nullptr) {
        CHECK(aclrtFree(workspace));
    }
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    std::puts(y == expected ? "PASS" : "FAIL");
    return y == expected ? 0 : 1;
}
