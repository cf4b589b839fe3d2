// The way of A or of B: from where it is stored, through the L1, to the L0A or the L0B.
#pragma once

#include "cube/matmul/bays.h"

namespace opsim::mm {

// How a tiling cuts one of the two. "Along" is the axis that is not K. A sparse B has half of K.
struct Cut {
    Cut() = default;
    Cut(const Product& product, bool isA);

    auto Key() const
    {
        return std::tie(dtype, rowsRunAlongK, isVector, isResident, inPanels, along, k, unitK, step, stepK, depth,
                        depthInL0, stripe, matrices);
    }
    // The rows of fractals that hold a part of the matrix.
    uint32_t RowsFor(uint32_t countAlong, uint32_t countK) const;
    uint64_t BytesFor(uint32_t countAlong, uint32_t countK) const;
    uint64_t BytesOfPanel() const { return BytesFor(along, k) * step * stepK; }
    uint64_t BytesInL1() const { return isResident ? 0 : depth * BytesFor(along, k); }

    DType dtype = DType::Undefined;
    bool rowsRunAlongK = false;
    bool isVector = false;    // one row, which is not cut into fractals
    bool isResident = false;  // the kernel has put it into the L1
    bool inPanels = false;    // one copy brings step * stepK blocks, as in the MDL template
    uint32_t along = 0, k = 0;
    uint32_t unitK = 1;  // MmadWithSparse takes the fractals of A in pairs
    uint32_t step = 0, stepK = 0;
    uint32_t depth = 0, depthInL0 = 0;
    uint32_t stripe = 0;    // unless inPanels: the blocks of `step` rows of them, over all of K
    uint32_t matrices = 1;  // if more, a panel is a whole matrix, and one copy brings so many
};

class Feed {
public:
    Feed(Flags& flags, bool isA);

    // Follows Drain. A sparse B has its index at `index`.
    void LayOut(const Cut& cut, const Address& inL1, const Address& index);
    // The three steps for a base block. It comes to the L1 and then to the L0, where the cube must yet wait for it.
    // Last, its place in the L1 is given up, unless the next block lies there too.
    void Fetch(const Product& product, Block block, uint32_t k);
    Operand Load();
    void Release();
    void Drain();

private:
    // Part of the matrix, in elements.
    struct Window {
        uint32_t along, k;
        uint32_t countAlong, countK;
    };
    // Fractals in the L1, and where in them a block begins.
    struct Tile {
        Address address;
        uint32_t rows;
        uint32_t along = 0, k = 0;
    };

    const View& view() const { return isA_ ? product_->a : product_->b; }
    bool IsSparse() const { return !isA_ && product_->signature->isSparse; }
    uint64_t IndexInBundle() const { return cut_.matrices > 1 ? view().bundle.index : 0; }
    // Of the first matrix that a copy brings.
    Address Origin() const;
    Contents ContentsOf(uint32_t along, uint32_t k) const;
    Window WindowOf(uint32_t along, uint32_t k, uint32_t blocksAlong, uint32_t blocksK) const;
    uint32_t PaddedAlong(const Window& window) const;
    Tile InPanel(uint32_t along, uint32_t k);
    uint64_t PlaceOf(uint32_t along, uint32_t k) const;
    Tile InOwnPlace(uint32_t along, uint32_t k);
    void CopyIn(const Tile& tile, const Window& window);
    void CopyRows(const Tile& tile, uint64_t row, uint64_t column, uint32_t rows, uint32_t columns);
    void CopyFractals(const Tile& tile, uint64_t row, uint64_t column, uint32_t rows, uint32_t columns);
    void LoadA(const Address& to, const Tile& tile, uint32_t m, uint32_t k);
    void LoadB(const Address& to, const Tile& tile, uint32_t n, uint32_t k);
    void LoadSparseB(const Address& to, const Tile& tile, const Window& window);
    Operand At(const Tile& tile, uint32_t along, uint32_t k) const;

    Flags& flags_;
    bool isA_;
    Cut cut_;
    Bays inL1_, inL0_, index_;
    uint32_t keepers_ = 0;  // unless inPanels: the first bays keep `kept_` blocks of a stripe, and others pass through
    uint32_t kept_ = 0;

    // From Fetch to Release.
    const Product* product_ = nullptr;
    uint32_t extentAlong_ = 0, extentK_ = 0;
    Window window_ = {};
    std::optional<Tile> tile_;  // unless the L0 still has the block
    bool endsBay_ = false;
};

uint64_t BytesOfSparseIndex(const Cut& b);

}  // namespace opsim::mm
