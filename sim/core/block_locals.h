// The variables that a kernel declares __BLOCK_LOCAL__, of which each core has its own.
//
// They are thread-local variables of the kernel's library. Such a launch stays on one thread, so that their addresses
// hold, and each core's values take the place of the thread's for as long as it runs.
#pragma once

#include <map>
#include <vector>

#include "core/launch.h"
#include "core/operation.h"

namespace opsim {

// Is made on the thread that runs the launch.
class BlockLocals {
public:
    explicit BlockLocals(const Launch& launch);

    // Where those of the running core lie.
    static Range OnThisThread();

    bool empty() const { return ofVectors_.initial.empty() && ofCubes_.initial.empty(); }
    void Enter(uint32_t core);
    void Leave(uint32_t core);
    void Forget(uint32_t core);

private:
    struct Area {
        uint8_t* start = nullptr;
        std::vector<uint8_t> initial;
    };

    static Area AreaOf(KernelEntry entry);
    const Area& Exchange(uint32_t core);

    const BlockShape shape_;
    const Area ofVectors_, ofCubes_;
    std::map<uint32_t, std::vector<uint8_t>> aside_;  // a resting core's values, or the thread's while that core runs
};

}  // namespace opsim
