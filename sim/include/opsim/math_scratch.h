// The temporary space of the high-level math API: what tiling is told, and what kernels are held to.
// The figures are those of the toolkit for the Atlas A2.
#pragma once

#include <cstdint>

namespace opsim {

struct ScratchNeed {
    uint32_t liveNodes = 0;  // what Get...TmpBufferFactorSize says
    uint32_t minBytes = 0;
    uint32_t bytesPerElement = 0;
    uint32_t extraBytes = 0;

    // More than this is not used.
    constexpr uint64_t MaxBytes(uint64_t elements) const
    {
        const uint64_t bytes = elements * bytesPerElement + extraBytes;
        return bytes > minBytes ? bytes : minBytes;
    }
};

struct ScratchRule {
    ScratchNeed of16Bits;
    ScratchNeed of32Bits;
    bool reusesSource = false;  // with isReuseSource, a float source serves as one of the nodes

    constexpr ScratchNeed For(uint32_t typeSize, bool isReuseSource) const
    {
        if (typeSize == 2) {
            return of16Bits;
        }
        const ScratchNeed& need = of32Bits;
        return reusesSource && isReuseSource
                   ? ScratchNeed{need.liveNodes, need.minBytes - 256, need.bytesPerElement - 4}
                   : need;
    }
};

namespace scratch {

// A node is a temporary as large as the source, and at least one repeat.
constexpr ScratchRule Nodes(uint32_t of16Bits, uint32_t of32Bits, bool reusesSource = false)
{
    return {{of16Bits, of16Bits * 256, of16Bits * 2}, {of32Bits, of32Bits * 256, of32Bits * 4}, reusesSource};
}

constexpr ScratchRule kNone = {};
constexpr ScratchRule kAcos = Nodes(6, 2);
constexpr ScratchRule kAcosh = Nodes(2, 1);
constexpr ScratchRule kAsin = Nodes(6, 2);
constexpr ScratchRule kAsinh = Nodes(3, 3);
constexpr ScratchRule kAtan = Nodes(12, 5);
constexpr ScratchRule kAtanh = Nodes(4, 1);
constexpr ScratchRule kAxpy = {{4, 1024, 8}, {1, 0, 0}};
constexpr ScratchRule kCeil = Nodes(2, 1);
constexpr ScratchRule kClamp = {{1, 128, 1}, {1, 64, 1}};
constexpr ScratchRule kCos = Nodes(8, 3, true);
constexpr ScratchRule kCosh = Nodes(6, 2);
constexpr ScratchRule kDigamma = Nodes(16, 7, true);
constexpr ScratchRule kErf = Nodes(8, 3);
constexpr ScratchRule kErfc = Nodes(16, 7);
constexpr ScratchRule kExp = {{8, 1024, 16}, {3, 768, 12}, true};
constexpr ScratchRule kFloor = Nodes(2, 0);
constexpr ScratchRule kFmod = Nodes(8, 1);
constexpr ScratchRule kFrac = Nodes(4, 0);
constexpr ScratchRule kGeGLU = Nodes(4, 0);
constexpr ScratchRule kGelu = {{3, 768, 12}, {3, 768, 12}};
constexpr ScratchRule kLgamma = {{13, 6656, 52}, {8, 2048, 32}, true};
constexpr ScratchRule kLog = kNone;
constexpr ScratchRule kLog10 = kNone;
constexpr ScratchRule kLog2 = {{2, 256, 4}, {}};
constexpr ScratchRule kReGlu = {{6, 1536, 12}, {0, 256, 0}};
constexpr ScratchRule kRound = Nodes(1, 0);
constexpr ScratchRule kSigmoid = Nodes(1, 1);
constexpr ScratchRule kSign = Nodes(3, 3);
constexpr ScratchRule kSin = Nodes(8, 3, true);
constexpr ScratchRule kSinh = Nodes(4, 1);
constexpr ScratchRule kSwiGLU = Nodes(6, 0);
constexpr ScratchRule kTan = Nodes(10, 4);
constexpr ScratchRule kTanh = Nodes(4, 1);
constexpr ScratchRule kTrunc = Nodes(2, 1);
constexpr ScratchRule kXor = Nodes(1, 1);

constexpr ScratchRule Power(bool ofTwoTensors, bool ofIntegers)
{
    const uint32_t nodes = (ofIntegers ? 6 : 4) + (ofTwoTensors ? 0 : 1);
    return ofIntegers ? Nodes(nodes, nodes)
                      : ScratchRule{{14, 2048, 28, 256}, {nodes, nodes * 256 + 256, nodes * 4, 256}};
}

}  // namespace scratch
}  // namespace opsim
