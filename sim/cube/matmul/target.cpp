// The order of C's base blocks, and where each lies in the tensor that it goes to.
#include "cube/matmul/link.h"

namespace opsim::mm {
namespace {

bool GoesAlongMFirst(const Product& product)
{
    const MatmulConfig& config = product.config();
    const bool configDecides =
        config.scheduleType == ScheduleType::OUTER_PRODUCT && config.iterateOrder != IterateOrder::UNDEF;
    return configDecides ? config.iterateOrder == IterateOrder::ORDER_M
                         : product.tiling.iterateOrder != 1 || product.signature->policy == Policy::NBuffer33;
}

// `step` blocks along `kept` stay in the L1, while `swept` runs through all of its own.
bool MoveOn(uint32_t& swept, uint32_t sweptCount, uint32_t& kept, uint32_t keptCount, int32_t tilingStep)
{
    const uint32_t step = std::max(tilingStep, 1);
    const uint32_t first = kept - kept % step;
    const uint32_t last = std::min(first + step, keptCount);
    if (++kept < last) {
        return true;
    }
    kept = ++swept < sweptCount ? first : last;
    swept %= sweptCount;
    return kept < keptCount;
}

bool IsComputed(const Product& product, Block block)
{
    const Policy policy = product.signature->policy;
    return policy == Policy::Upper ? block.m <= block.n : policy != Policy::Lower || block.m >= block.n;
}

}  // namespace

std::optional<Block> BlockAfter(const Product& product, std::optional<Block> block)
{
    if (!block) {
        return Block{};
    }
    if (product.config().isPartialOutput && ++block->k < product.BlocksOfK()) {
        return block;
    }
    block->k = 0;
    const uint32_t rows = product.BlocksOfM();
    const uint32_t columns = product.BlocksOfN();
    while (GoesAlongMFirst(product) ? MoveOn(block->m, rows, block->n, columns, product.tiling.stepN)
                                    : MoveOn(block->n, columns, block->m, rows, product.tiling.stepM)) {
        if (IsComputed(product, *block)) {
            return block;
        }
    }
    return {};
}

std::optional<Block> PartnerOf(const Product& product, Block block)
{
    const bool alongN = GoesAlongMFirst(product);
    const std::optional<Block> next = BlockAfter(product, block);
    const bool isBeside = next && (alongN ? block.n % 2 == 0 && next->m == block.m && next->n == block.n + 1
                                          : block.m % 2 == 0 && next->n == block.n && next->m == block.m + 1);
    return product.config().scheduleType == ScheduleType::OUTER_PRODUCT && isBeside ? next : std::nullopt;
}

Target::Target(const Object& object, const Given& tensor, uint8_t atomic, bool isSequential, CallSite at)
    : tensor_(tensor), dtype_(object.signature->c.dtype), atomic_(atomic), isSequential_(isSequential), at_(at)
{
    const Product& product = object.product;
    const Space space = tensor.address.space;
    const bool isNz = object.signature->c.format == CubeFormat::NZ;
    if (atomic > static_cast<uint8_t>(AtomicMode::Min)) {
        Refuse(kArgument, at, "enAtomic is %u, and must be 0, 1, 2 or 3", atomic);
    }
    if (space != Space::Global && space != Space::Ub && (space != Space::L1 || !isNz || atomic != 0)) {
        Refuse(kUnsupported, at, "C goes to global memory, to the UB or, as NZ and without atomics, to the L1");
    }
    if (space == Space::Ub && atomic != 0) {
        Stage(tensor, at);
    }
    start_ = OnCube(tensor.address, at);
    const int64_t rows = space == Space::Global ? object.whole.m : product.m;
    const int64_t columns = object.whole.nOfC != 0   ? object.whole.nOfC
                            : space == Space::Global ? object.whole.n
                                                     : product.n;
    if ((isNz ? rows : columns) <= 0 && !isSequential) {
        Refuse(kNotReady, at, "neither the tiling nor SetOrgShape gives the whole shape of C");
    }
    pitch_ = !isNz ? Padded(columns, product.ColumnUnit()) : space == Space::L1 ? Padded(rows, kSide) : rows;
}

void Target::MoveTo(uint64_t elements, uint64_t pitch)
{
    first_ = next_ = BytesIn(elements, dtype_);
    pitch_ = pitch;
}

Place Target::PlaceOf(const Product& product, Block block)
{
    const bool isNz = product.signature->c.format == CubeFormat::NZ;
    const uint64_t unit = product.ColumnUnit();
    const uint64_t size = BytesIn(1, dtype_);
    const uint64_t height = product.HeightOf(block);
    const uint64_t width = Padded(product.WidthOf(block), unit);
    const uint64_t row = uint64_t{block.m} * product.tiling.baseM;
    const uint64_t column = uint64_t{block.n} * product.tiling.baseN;
    if (isNz && !isSequential_ && column % unit != 0) {
        Refuse(kArgument, at_, "a base block of C, which is NZ, begins within a fractal of %lu columns", unit);
    }
    if (!isNz && !isSequential_ && atomic_ == 0 && product.signature->copyOut == nullptr && product.m > 1 &&
        column + width > pitch_) {
        Refuse(kArgument, at_, "the rows of C overlap: they are %lu elements apart, and the core's N is %u", pitch_,
               product.n);
    }
    const uint64_t pitch = !isSequential_ ? pitch_ : isNz ? height : width;
    const Rectangle bytes = isSequential_ ? Rectangle{next_, 1, height * width * size, 0}
                            : isNz        ? Rectangle{first_ + (column * pitch + row * unit) * size, width / unit,
                                               height * unit * size, pitch * unit * size}
                                          : Rectangle{first_ + (row * pitch + column) * size, height,
                                               product.WrittenWidthOf(block) * size, pitch * size};
    next_ += height * width * size;
    if (IsInUb()) {
        written_.push_back(bytes);
    }
    return {Advance(start_, bytes.offset), pitch, atomic_};
}

void Target::AddAllBlocks(Request& request, const Product& product, std::optional<Block> after, bool accumulates)
{
    const uint32_t number = request.products.size();
    RequireFewBlocks(request.steps.size() / 2, at_);
    request.products.push_back(product);
    while ((after = BlockAfter(product, after))) {
        request.steps.push_back({accumulates ? Step::Kind::Accumulate : Step::Kind::Multiply, number, *after});
        request.steps.push_back({Step::Kind::Store, number, *after, PlaceOf(product, *after)});
    }
}

void Target::Fetch(bool waits) const
{
    for (const Rectangle& bytes : written_) {
        FetchIntoUb(tensor_.address, start_, bytes, at_);
    }
    if (waits && IsInUb()) {
        AwaitFetches(PIPE_S, at_);
    }
}

}  // namespace opsim::mm
