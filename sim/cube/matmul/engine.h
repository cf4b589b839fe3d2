// Carries out Matmul's requests on a cube core, with the instructions and flags of a hand-written kernel.
// All objects of a core share it, as they share the L1 and the L0C on a device.
#pragma once

#include "cube/matmul/feed.h"
#include "cube/mmad/controls.h"
#include "cube/mmad_params.h"

namespace opsim::mm {

class Engine {
public:
    static Engine& Current(CallSite at);

    // Takes from the TPipe what such a product will need.
    void Reserve(const Product& product);
    void Run(const Product& product, const Step& step);
    // Each pipe waits until the others are done with what it fills.
    void Drain();
    const Flags& flags() const { return flags_; }
    uint64_t EndInL1() const { return l1_.begin + l1_.bytes; }

private:
    // Part of a memory that the TPipe has given.
    struct Area {
        Address Start() const { return {begin, 0, Address::kNoOwner, space}; }

        Space space;
        uint32_t begin = 0;
        uint32_t bytes = 0;
    };
    // What lies where. The offsets are in the L1's area, which begins with A.
    struct Plan {
        Plan() = default;
        explicit Plan(const Product& product);
        bool operator==(const Plan& other) const;

        Cut a, b;
        uint32_t ofB = 0, ofIndex = 0, ofBias = 0, ofScales = 0, end = 0;
        uint32_t biasBytes = 0;  // in the bias table
        uint32_t sumBytes = 0, sumCount = 0;
        bool usesUnitFlag = false;
    };
    struct Multiplication {
        Operand sums, a, b;
        std::optional<Operand> bias;
        AscendC::MmadParams params;
        bool isSparse;
        CallSite at;
        cube::MmadControls controls;  // as they were then
    };

    void Grow(Area& area, uint32_t bytes);
    void Adopt(const Product& product);
    void Multiply(const Product& product, const Step& step);
    Operand LoadBias(const Product& product, Block block);
    Operand LoadScales(const Product& product, Block block);
    void CopyColumns(const Address& to, const Address& from, DType dtype, const Product& product, Block block);
    void IssuePending(bool isLast);
    void Store(const Product& product, const Step& step);

    Flags flags_;
    Area l1_ = {Space::L1};
    Area l0c_ = {Space::L0C};
    std::optional<Plan> plan_;
    Feed a_{flags_, true};
    Feed b_{flags_, false};
    Bays biasInL1_{flags_, PIPE_MTE2, PIPE_MTE1, 1};
    Bays biasInTable_{flags_, PIPE_MTE1, PIPE_M, 2};
    Bays scales_{flags_, PIPE_MTE2, PIPE_FIX, 1};
    Bays sums_{flags_, PIPE_M, PIPE_FIX, 2};
    Address lastSums_;
    uint32_t blocks_ = 0;            // begun under the unit flag, which needs no bays
    bool reliedOnUnitFlag_ = false;  // since the last Drain
    // The last Mmad of an Iterate waits for the next call, which tells whether it is to set the unit flag.
    std::optional<Multiplication> pending_;
};

}  // namespace opsim::mm
