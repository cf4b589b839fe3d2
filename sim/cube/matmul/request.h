// What a Matmul call asks of the cube core. It says all that the engine needs, so the engine knows no objects.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "cube/fractal.h"
#include "instructions/l1_relay.h"
#include "matmul/calls.h"

namespace opsim::mm {

constexpr uint32_t kSide = kFractalRows;

constexpr uint64_t Padded(uint64_t count, uint64_t size) { return DivideUp(count, size) * size; }
constexpr uint64_t BytesIn(uint64_t elements, DType dtype) { return DivideUp(elements * BitsOf(dtype), 8); }
constexpr DType SumOf(DType dtype) { return BitsOf(dtype) <= 8 ? DType::Int32 : DType::Float; }
constexpr bool IsGiven(const Address& address) { return address.space != Space::None; }

// A or B as it is stored. "Along" is the axis that is not K.
struct View {
    enum class Form : uint8_t { Rows, Fractals, Constant };

    Form form = Form::Rows;
    bool rowsRunAlongK = false;  // as in an A that is not transposed, and a B that is
    Address address;             // in global memory or the L1
    uint64_t pitch = 0;          // Rows: the elements from one to the next. Fractals: the rows of the whole matrix.
    uint64_t constant = 0;
    uint64_t edition = 0;  // what is cached of it holds until this changes
    // The matrices of a batch that may come to the L1 together, and which of them this one is.
    struct {
        uint32_t count, index;
        uint32_t buffers;
        uint64_t stride;  // in elements
    } bundle = {};
};

// A base block of C and, where isPartialOutput sums no further, of K.
struct Block {
    uint32_t m = 0;
    uint32_t n = 0;
    uint32_t k = 0;
};

struct Hf32 {
    bool on = false;
    bool tiesToZero = false;
};

// One core's C = A B + bias.
struct Product {
    const MatmulConfig& config() const { return signature->constants.cfg; }
    bool UsesUnitFlag() const { return config().enUnitFlag && !config().isEnableChannelSplit; }
    uint32_t BlocksOfM() const { return DivideUp(m, tiling.baseM); }
    uint32_t BlocksOfN() const { return DivideUp(n, tiling.baseN); }
    uint32_t BlocksOfK() const { return DivideUp(k, tiling.baseK); }
    uint32_t HeightOf(Block block) const { return std::min<uint32_t>(tiling.baseM, m - block.m * tiling.baseM); }
    uint32_t WidthOf(Block block) const { return std::min<uint32_t>(tiling.baseN, n - block.n * tiling.baseN); }
    // The columns that go together in C.
    uint32_t ColumnUnit() const
    {
        const Matrix& c = signature->c;
        return c.format == CubeFormat::ND                                     ? 1
               : c.format == CubeFormat::NZ && !config().isEnableChannelSplit ? std::max(kSide, C0Of(c.dtype))
                                                                              : C0Of(c.dtype);
    }
    // With the columns of padding that are written too.
    uint32_t WrittenWidthOf(Block block) const { return Padded(WidthOf(block), std::min(ColumnUnit(), kSide)); }

    const Signature* signature;
    TCubeTiling tiling;
    uint32_t m, n, k;
    View a, b;
    Address bias, scales, index;  // in Space::None where there is none
    uint64_t edition;             // of those three
    uint64_t indexRows;
    uint64_t scale;
    uint64_t userInfo, userData;
};

// Where one block of C goes.
struct Place {
    Address address;
    uint64_t pitch = 0;  // as in a View
    uint8_t atomic = 0;
};

struct Step {
    enum class Kind : uint8_t {
        Multiply,
        Accumulate,  // onto the last sums
        Store,       // the last sums, which are then given up
        StoreAndKeep,
        Answer,  // to the client, once all is stored
    };

    Kind kind;
    uint32_t product = 0;
    Block block = {};
    Place place = {};  // of a product: the kernel's own tensor at CO1, if it gives one
};

struct Request {
    enum class Kind : uint8_t {
        Own,
        Shared,  // one of a pair for IBShare
        Joint,   // one of a pair, which is carried out once for both
        Load,    // into the L1
        Leave,
    };

    Kind kind = Kind::Own;
    CallSite at;
    uint32_t object = 0;  // its place in REGIST_MATMUL_OBJ
    std::vector<Product> products;
    std::vector<Step> steps;
    Hf32 hf32;
    L1Load load = {};
    bool keepsSums = false;  // in the L0C, for a later request
};

}  // namespace opsim::mm
