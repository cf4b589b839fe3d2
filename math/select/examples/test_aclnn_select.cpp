// Calls aclnnSelect on a column, a matrix and a row, and compares its result with plain C++.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_select.h"

#define CHECK(call)                                                                                     \
    do {                                                                                                \
        if (const int status = (call); status != ACL_SUCCESS) {                                         \
            const char* cause = aclGetRecentErrMsg();                                                   \
            std::fprintf(stderr, "%s returned %d: %s\n", #call, status, cause != nullptr ? cause : ""); \
            std::exit(1);                                                                               \
        }                                                                                               \
    } while (false)

namespace {

struct DeviceMatrix {
    void* data = nullptr;
    aclTensor* tensor = nullptr;
};

template <typename T>
DeviceMatrix Upload(const std::vector<T>& values, int64_t rows, aclDataType dtype)
{
    const int64_t shape[] = {rows, static_cast<int64_t>(values.size()) / rows};
    const int64_t strides[] = {shape[1], 1};
    const size_t bytes = values.size() * sizeof(T);
    DeviceMatrix made;
    CHECK(aclrtMalloc(&made.data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemcpy(made.data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    made.tensor = aclCreateTensor(shape, 2, dtype, strides, 0, ACL_FORMAT_ND, shape, 2, made.data);
    return made;
}

}  // namespace

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    const std::vector<uint8_t> condition = {0, 1};
    const std::vector<float> x1 = {-1.5F, 0.25F, 3.0F, 7.0F, -8.0F, 0.5F};
    const std::vector<float> x2 = {2.0F, -4.0F, 3.0F};
    std::vector<float> y(x1.size(), 99);
    const DeviceMatrix column = Upload(condition, 2, ACL_BOOL);
    const DeviceMatrix matrix = Upload(x1, 2, ACL_FLOAT);
    const DeviceMatrix row = Upload(x2, 1, ACL_FLOAT);
    const DeviceMatrix out = Upload(y, 2, ACL_FLOAT);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    void* workspace = nullptr;
    CHECK(aclnnSelectGetWorkspaceSize(column.tensor, matrix.tensor, row.tensor, out.tensor, &workspaceSize, &executor));
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnSelect(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));
    const size_t bytes = y.size() * sizeof(y[0]);
    CHECK(aclrtMemcpy(y.data(), bytes, out.data, bytes, ACL_MEMCPY_DEVICE_TO_HOST));

    bool right = true;
    for (size_t i = 0; i < y.size(); ++i) {
        const bool equal = y[i] == (condition[i / 3] != 0 ? x1[i] : x2[i % 3]);
        std::printf("select(%d, %g, %g) = %g%s\n", condition[i / 3], x1[i], x2[i % 3], y[i], equal ? "" : "  WRONG");
        right = right && equal;
    }

    for (const DeviceMatrix& each : {column, matrix, row, out}) {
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
