#include "aclrtlaunch_race.h"
#include "aclrtlaunch_scale.h"
#include "device.h"
#include "scale_tiling.h"

void ScaleWithChevrons(void* stream, void* data, void* workspace, ScaleTiling* tiling);

int main()
{
    constexpr size_t kSystemBytes = 16 << 20;
    Device device;
    float* data = device.Upload(std::vector<float>{1, 2, 3});
    uint8_t* workspace = device.Allocate<uint8_t>(kSystemBytes + 1);
    ScaleTiling tiling = {2, 3};
    const uint32_t queued = ACLRT_LAUNCH_KERNEL(scale)(1, device.stream, data, -1, workspace, &tiling);
    ScaleWithChevrons(device.stream, data, workspace, &tiling);
    device.Print("data", data, 3);
    device.Print("workspace", workspace + kSystemBytes, 1);
    ACLRT_LAUNCH_KERNEL(race)(1, device.stream);
    std::printf("%s %u %d\n", aclrtGetSocName(), queued, aclrtSynchronizeStream(device.stream));
}
