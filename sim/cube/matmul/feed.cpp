// Which blocks of A and B stay in the L1, and the copies that bring them there.
#include "cube/matmul/feed.h"

#include "basic_api/data_copy.h"
#include "cube/load_calls.h"
#include "cube/matmul/rules.h"

namespace opsim::mm {
namespace {

constexpr uint64_t kLongestStride = 65535;
constexpr uint32_t kMostMatrices = 4095;  // of one copy

CopyIn CallbackOf(const Product& product, bool isA)
{
    return isA ? product.signature->copyA : product.signature->copyB;
}

bool OneCopyBringsBundle(const View& view, uint64_t elementsInL1)
{
    return view.form == View::Form::Rows && view.address.space == Space::Global && view.bundle.count > 1 &&
           view.bundle.count <= kMostMatrices &&
           std::max({view.pitch, view.bundle.stride, elementsInL1}) <= kLongestStride;
}

}  // namespace

Cut::Cut(const Product& product, bool isA)
{
    const TCubeTiling& tiling = product.tiling;
    const Matrix& matrix = isA ? product.signature->a : product.signature->b;
    const View& view = isA ? product.a : product.b;
    dtype = matrix.dtype;
    rowsRunAlongK = view.rowsRunAlongK;
    isVector = isA && (matrix.format == CubeFormat::VECTOR || matrix.format == CubeFormat::SCALAR);
    isResident = view.address.space == Space::L1;
    along = isVector ? 1 : isA ? tiling.baseM : tiling.baseN;
    k = !isA && product.signature->isSparse ? tiling.baseK / 2 : tiling.baseK;
    unitK = isA && product.signature->isSparse ? 2 * C0Of(dtype) : 1;
    depth = std::max(1, isA ? tiling.depthA1 : tiling.depthB1);
    stepK = std::clamp<uint32_t>(isA ? tiling.stepKa : tiling.stepKb, 1, depth);
    step = std::clamp<uint32_t>(isA ? tiling.stepM : tiling.stepN, 1, depth / stepK);
    if (matrix.ibShare && product.config().doIBShareNorm && product.config().enableDoubleCache) {
        depth = std::max(depth, 2 * step * stepK);
    }

    const uint64_t half = Core::Current().chip().cube.MemoryOf(isA ? Space::L0A : Space::L0B).bytes / 2;
    depthInL0 = (isA ? tiling.dbL0A : tiling.dbL0B) == 2 && BytesFor(along, k) <= half ? 2 : 1;

    // Blocks that end within a fractal cannot be told apart in a panel.
    const bool blocksAreWhole = isVector || BytesFor(2 * along, 2 * k) == 4 * BytesFor(along, k);
    const bool hasPanels = blocksAreWhole && CallbackOf(product, isA) == nullptr;
    inPanels = (product.config().doMultiDataLoad || product.config().doSpecialMDL) && hasPanels;
    const uint32_t blocksAlong = isA ? product.BlocksOfM() : product.BlocksOfN();
    const uint64_t wholeBytes = BytesFor(along, k) * blocksAlong * product.BlocksOfK();
    if (hasPanels && !isVector && OneCopyBringsBundle(view, wholeBytes * 8 / BitsOf(dtype))) {
        inPanels = true;
        matrices = view.bundle.count;
        step = blocksAlong;
        stepK = product.BlocksOfK();
        depth = step * stepK * matrices * view.bundle.buffers;
    } else if (!inPanels && !isResident) {
        stripe = std::min<uint64_t>(uint64_t{std::min(step, blocksAlong)} * product.BlocksOfK(), depth + 1);
    }
}

// The loads transpose narrow integers in squares, whose side is a block.
uint32_t Cut::RowsFor(uint32_t countAlong, uint32_t countK) const
{
    return isVector        ? 1
           : rowsRunAlongK ? Padded(countAlong, kSide)
                           : Padded(countK, std::max({kSide, C0Of(dtype), unitK}));
}

uint64_t Cut::BytesFor(uint32_t countAlong, uint32_t countK) const
{
    const uint64_t columns = rowsRunAlongK ? Padded(countK, unitK) : Padded(countAlong, kSide);
    return Padded(RowsFor(countAlong, countK) * DivideUp(columns, C0Of(dtype)) * kBlockBytes, kFractalBytes);
}

Feed::Feed(Flags& flags, bool isA)
    : flags_(flags),
      isA_(isA),
      inL1_(flags, PIPE_MTE2, PIPE_MTE1, 3),
      inL0_(flags, PIPE_MTE1, PIPE_M, 2),
      index_(flags, PIPE_MTE2, PIPE_MTE1, 1)
{
}

void Feed::LayOut(const Cut& cut, const Address& inL1, const Address& index)
{
    cut_ = cut;
    inL0_.Clear();
    Address next = {0, 0, Address::kNoOwner, isA_ ? Space::L0A : Space::L0B};
    for (uint32_t bay = 0; bay < cut.depthInL0; ++bay) {
        next = inL0_.Add(next, flags_.core->BytesOf(next.space) / 2);
    }
    index_.Clear();
    index_.Add(index, 0);

    constexpr uint32_t kPassing = 2;
    const bool fits = cut.inPanels || cut.stripe <= cut.depth;
    kept_ = cut.inPanels ? cut.step * cut.stepK * cut.matrices
            : fits       ? cut.stripe
                         : cut.depth - std::min(cut.depth, kPassing);
    keepers_ = kept_ == 0 ? 0 : fits && 2 * kept_ <= cut.depth ? 2 : 1;
    const uint32_t passing = fits ? 0 : cut.depth - kept_;
    inL1_.Clear();
    next = inL1;
    for (uint32_t bay = 0; bay < keepers_ + passing; ++bay) {
        next = inL1_.Add(next, (bay < keepers_ ? kept_ : 1) * cut.BytesFor(cut.along, cut.k));
    }
}

void Feed::Drain()
{
    inL0_.Drain();
    inL1_.Drain();
    index_.Drain();
}

void Feed::Fetch(const Product& product, Block block, uint32_t k)
{
    const uint32_t along = isA_ ? block.m : block.n;
    product_ = &product;
    extentAlong_ = isA_ ? product.m : product.n;
    extentK_ = IsSparse() ? DivideUp(product.k, 2) : product.k;
    tile_.reset();
    endsBay_ = false;
    if (inL0_.MustFill(ContentsOf(along, k))) {
        window_ = WindowOf(along, k, 1, 1);
        tile_ = cut_.isResident ? Tile{view().address, cut_.RowsFor(extentAlong_, extentK_), window_.along, window_.k}
                : cut_.inPanels ? InPanel(along, k)
                                : InOwnPlace(along, k);
        endsBay_ = k + 1 == product.BlocksOfK() ||
                   (cut_.inPanels ? (k + 1) % cut_.stepK == 0 : PlaceOf(along, k) + 1 >= kept_);
    }
}

Operand Feed::Load()
{
    const Address& to = inL0_.current().address;
    if (tile_ && IsSparse()) {
        LoadSparseB(to, *tile_, window_);
    } else if (tile_ && isA_) {
        LoadA(to, *tile_, window_.countAlong, Padded(window_.countK, cut_.unitK));
    } else if (tile_) {
        LoadB(to, *tile_, PaddedAlong(window_), window_.countK);
    }
    return {to, cut_.dtype};
}

void Feed::Release()
{
    if (endsBay_) {
        inL1_.Leave();
    }
}

Contents Feed::ContentsOf(uint32_t along, uint32_t k) const
{
    return {view().edition, view().address.value, extentAlong_, extentK_, along, k};
}

Address Feed::Origin() const
{
    return Advance(view().address, -BytesIn(IndexInBundle() * view().bundle.stride, cut_.dtype));
}

Feed::Window Feed::WindowOf(uint32_t along, uint32_t k, uint32_t blocksAlong, uint32_t blocksK) const
{
    along *= cut_.along;
    k *= cut_.k;
    return {along, k, std::min(blocksAlong * cut_.along, extentAlong_ - along),
            std::min(blocksK * cut_.k, extentK_ - k)};
}

// B also gives the columns of padding that C's format has.
uint32_t Feed::PaddedAlong(const Window& window) const
{
    return isA_ ? window.countAlong : Padded(window.countAlong, std::min(product_->ColumnUnit(), kSide));
}

Feed::Tile Feed::InPanel(uint32_t along, uint32_t k)
{
    const uint32_t firstAlong = along - along % cut_.step;
    const uint32_t firstK = k - k % cut_.stepK;
    const Window panel = WindowOf(firstAlong, firstK, cut_.step, cut_.stepK);
    Contents contents = ContentsOf(firstAlong, firstK);
    std::get<1>(contents) = Origin().value;
    const bool mustFill = inL1_.MustFill(contents);
    Tile tile = {inL1_.current().address, cut_.RowsFor(panel.countAlong, panel.countK),
                 (along - firstAlong) * cut_.along, (k - firstK) * cut_.k};
    if (mustFill) {
        CopyIn(tile, panel);
    }
    tile.address = Advance(tile.address, IndexInBundle() * cut_.BytesOfPanel());
    return tile;
}

// In its stripe.
uint64_t Feed::PlaceOf(uint32_t along, uint32_t k) const
{
    return uint64_t{along % cut_.step} * product_->BlocksOfK() + k;
}

Feed::Tile Feed::InOwnPlace(uint32_t along, uint32_t k)
{
    const uint64_t place = PlaceOf(along, k);
    const Window window = WindowOf(along, k, 1, 1);
    Tile tile = {{}, cut_.RowsFor(window.countAlong, window.countK)};
    bool mustFill = true;
    if (place < kept_) {
        inL1_.MustFill(ContentsOf(along / cut_.step, UINT32_MAX), 0, keepers_);
        Bay& bay = inL1_.current();
        bay.filled.resize(kept_);
        mustFill = !bay.filled[place];
        bay.filled[place] = true;
        tile.address = Advance(bay.address, place * cut_.BytesFor(cut_.along, cut_.k));
    } else {
        inL1_.TurnToNext(keepers_, inL1_.size());
        tile.address = inL1_.current().address;
    }
    if (mustFill) {
        CopyIn(tile, window);
    }
    return tile;
}

void Feed::CopyIn(const Tile& tile, const Window& window)
{
    const uint64_t bytes = cut_.BytesFor(window.countAlong, window.countK) + (cut_.matrices - 1) * cut_.BytesOfPanel();
    const bool isConstant = view().form == View::Form::Constant;
    if (isConstant || PaddedAlong(window) != window.countAlong) {
        FillBlocks({tile.address, isConstant ? cut_.dtype : DType::Half}, 1, bytes / kBlockBytes, 0, view().constant,
                   flags_.at);
        DrainPipe(PIPE_MTE2, flags_.at);
    }
    const auto [row, column, rows, columns] =
        cut_.rowsRunAlongK ? window : Window{window.k, window.along, window.countK, window.countAlong};
    if (const mm::CopyIn callback = CallbackOf(*product_, isA_)) {
        const Window given =
            isA_ ? Window{window.along / cut_.along, window.k / cut_.k, window.countAlong, window.countK}
                 : Window{window.k / cut_.k, window.along / cut_.along, window.countK, window.countAlong};
        callback({tile.address, bytes, isA_ ? AscendC::TPosition::A1 : AscendC::TPosition::B1},
                 reinterpret_cast<const void*>(view().address.value), given.along, given.k, given.countAlong,
                 given.countK, product_->userInfo, product_->userData);
    } else if (view().form == View::Form::Rows) {
        CopyRows(tile, row, column, rows, columns);
    } else if (view().form == View::Form::Fractals) {
        CopyFractals(tile, row, column, rows, columns);
    }
    inL1_.Filled();
}

void Feed::CopyRows(const Tile& tile, uint64_t row, uint64_t column, uint32_t rows, uint32_t columns)
{
    const bool inPairs = cut_.dtype == DType::Int4;
    const DType dtype = inPairs ? DType::Int8 : cut_.dtype;
    const int64_t pitch = view().pitch >> inPairs;
    const int64_t length = (columns + inPairs) >> inPairs;
    const bool isBundle = cut_.matrices > 1;
    const int64_t apart = isBundle ? view().bundle.stride : 0;
    const int64_t apartInL1 = isBundle ? cut_.BytesOfPanel() / BytesIn(1, dtype) : 0;
    const auto copy = [&](uint32_t first, uint32_t count) {
        const Address from = Advance(Origin(), BytesIn((row + first) * view().pitch + column, cut_.dtype));
        CopyNdToNz({Advance(tile.address, first * kBlockBytes), dtype}, {from, dtype},
                   {cut_.matrices, count, length, apart, count == 1 ? length : pitch, tile.rows, 1, apartInL1},
                   flags_.at);
    };
    if (static_cast<uint64_t>(pitch) <= kLongestStride || rows == 1) {
        return copy(0, rows);
    }
    if (!product_->config().intrinsicsCheck) {
        Refuse(kUnsupported, flags_.at, "the rows of %s lie %lu elements apart, and more than %lu need intrinsicsCheck",
               isA_ ? "A" : "B", view().pitch, kLongestStride);
    }
    for (uint32_t first = 0; first < rows; ++first) {
        copy(first, 1);
    }
}

void Feed::CopyFractals(const Tile& tile, uint64_t row, uint64_t column, uint32_t rows, uint32_t columns)
{
    const uint32_t c0 = C0Of(cut_.dtype);
    const uint64_t pitch = view().pitch;
    if (column % c0 != 0) {
        Refuse(kArgument, flags_.at, "a base block of %s, which is NZ, begins within a fractal of %u columns",
               isA_ ? "A" : "B", c0);
    }
    const uint64_t strips = DivideUp(columns, c0);
    const uint64_t perCopy = pitch >= rows && pitch - rows <= kLongestStride ? strips : 1;
    for (uint64_t strip = 0; strip < strips; strip += perCopy) {
        const Address from = Advance(view().address, ((column / c0 + strip) * pitch + row) * kBlockBytes);
        CopyBlocks({Advance(tile.address, strip * tile.rows * kBlockBytes), DType::Int8}, {from, DType::Int8},
                   {perCopy, rows, perCopy == 1 ? 0 : pitch - rows, tile.rows - rows}, flags_.at);
    }
}

}  // namespace opsim::mm
