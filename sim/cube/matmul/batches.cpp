// IterateBatch and IterateNBatch: where the matrices of a batch lie in each layout.
#include "cube/matmul/feed.h"
#include "cube/matmul/link.h"

namespace opsim::mm {
namespace {

// The matrices of one tensor, counted over B, N and G. Lengths are in elements.
struct Stack {
    uint64_t OffsetOf(uint64_t matrix) const { return matrix / perSlab * slabStride + matrix % perSlab * stride; }

    uint64_t pitch;
    uint64_t stride;
    uint64_t perSlab = UINT64_MAX;  // in BSNGD, those of one B
    uint64_t slabStride = 0;
};

struct Axes {
    int64_t b, s, n, g, d;
};

bool IsInterleaved(LayoutMode layout) { return layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD; }

// `rows` and `columns` are those of one matrix as it is stored, with its padding.
Stack StackOf(const Matrix& type, const Axes& axes, uint64_t rows, uint64_t columns, CallSite at)
{
    if (!IsInterleaved(type.layout)) {
        return {type.format == CubeFormat::NZ ? rows : columns, rows * columns};
    }
    if (type.format == CubeFormat::NZ || std::min({axes.b, axes.s, axes.n, axes.g, axes.d}) <= 0) {
        Refuse(kArgument, at, "the layouts BSNGD and SBNGD need ND, and the tiling's axes of each matrix");
    }
    const uint64_t heads = axes.n * axes.g;
    const uint64_t d = axes.d;
    return type.layout == LayoutMode::BSNGD ? Stack{heads * d, d, heads, axes.s * heads * d}
                                            : Stack{axes.b * heads * d, d};
}

Stack StackOfInput(const Product& product, bool isA, uint32_t stride, CallSite at)
{
    const TCubeTiling& t = product.tiling;
    const Matrix& type = isA ? product.signature->a : product.signature->b;
    const View& view = isA ? product.a : product.b;
    const uint64_t along = isA ? product.m : product.n;
    uint64_t rows = view.rowsRunAlongK ? along : product.k;
    uint64_t columns = view.rowsRunAlongK ? product.k : along;
    if (view.form == View::Form::Fractals || view.address.space == Space::L1) {
        rows = Padded(rows, kSide);
        columns = Padded(columns, C0Of(type.dtype));
    } else {
        columns = view.pitch;
    }
    const Axes axes = isA ? Axes{t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD}
                          : Axes{t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD};
    Stack stack = StackOf(type, axes, rows, columns, at);
    stack.stride = stride != 0 ? stride : stack.stride;
    return stack;
}

void RequireBatches(const Product& product, const Batches& batches, const Output& output, CallSite at)
{
    const Signature& signature = *product.signature;
    const TCubeTiling& tiling = product.tiling;
    const MatmulConfig& config = product.config();
    const LayoutMode layout = signature.a.layout;
    const DType dtype = signature.a.dtype;
    if (layout == LayoutMode::NONE || !config.doNorm || dtype == DType::Int4 || IsQuantized(dtype, signature.c.dtype)) {
        Refuse(kUnsupported, at,
               "batches need a LayoutMode and the Norm template, and take neither int4b_t nor scales");
    }
    if (output.isSequential && IsInterleaved(signature.c.layout)) {
        Refuse(kUnsupported, at, "the layouts BSNGD and SBNGD have no enSequentialWrite");
    }
    const auto [fewer, more] = std::minmax(batches.ofA, batches.ofB);
    if (fewer == 0 || more % fewer != 0) {
        Refuse(kArgument, at, "batchA is %u and batchB %u: one must be a multiple of the other", batches.ofA,
               batches.ofB);
    }
    const auto crossesSlabs = [](int64_t heads, uint32_t batch) { return heads % batch != 0; };
    if (layout == LayoutMode::BSNGD && (crossesSlabs(tiling.ALayoutInfoN * tiling.ALayoutInfoG, batches.ofA) ||
                                        crossesSlabs(tiling.BLayoutInfoN * tiling.BLayoutInfoG, batches.ofB))) {
        Refuse(kArgument, at, "in the layout BSNGD, a batch must divide N * G");
    }
    const bool isNormal = layout == LayoutMode::NORMAL;
    if (!isNormal && more > 1 &&
        int64_t{tiling.ALayoutInfoG} * batches.ofB != int64_t{tiling.BLayoutInfoG} * batches.ofA) {
        Refuse(kArgument, at, "batchA and batchB are %u and %u, but must be in the ratio of their axes G, %d and %d",
               batches.ofA, batches.ofB, tiling.ALayoutInfoG, tiling.BLayoutInfoG);
    }
    const auto bytesOf = [&](uint64_t ofA, uint64_t ofB) {
        const uint64_t rows = ofA * Padded(product.m, kSide) + ofB * Padded(product.n, kSide);
        return BytesIn(rows * Padded(product.k, C0Of(dtype)), dtype);
    };
    const uint64_t room = Core::Current().chip().cube.MemoryOf(Space::L1).bytes;
    WarnIf(isNormal && config.batchMode == BatchMode::BATCH_LARGE_THAN_L1 && bytesOf(1, 1) > room,
           "one A and one B exceed the L1, which needs SINGLE_LARGE_THAN_L1", at);
    const bool mustFit = !isNormal || config.batchMode == BatchMode::BATCH_LESS_THAN_L1;
    if (const uint64_t bytes = bytesOf(batches.ofA, batches.ofB); mustFit && bytes > room) {
        Refuse(kArgument, at, "the batches of A and B take %lu bytes, and %s they must fit the L1's %lu", bytes,
               isNormal ? "with BATCH_LESS_THAN_L1" : "in this layout", room);
    }
}

void WarnOfRowsInUb(const Product& product, const Given& tensor, CallSite at)
{
    const Matrix& c = product.signature->c;
    WarnIf(tensor.address.space == Space::Ub && c.format == CubeFormat::ND && product.n % C0Of(c.dtype) != 0,
           "a batch whose rows are no multiple of 32 bytes comes to the UB only as ND_ALIGN", at);
}

// Has one copy bring all of a batch's A, and one its B, where a copy's fields and the L1 allow.
void Bundle(Product& product, const Batches& batches, const Stack& a, const Stack& b)
{
    const Core& core = Core::Current();
    const auto isKernels = [](const Buffer& buffer) { return buffer.space == Space::L1; };
    if (std::any_of(core.buffers().begin(), core.buffers().end(), isKernels)) {
        return;
    }
    const uint64_t room = core.chip().cube.MemoryOf(Space::L1).bytes - Padded(product.tiling.baseN, kSide) * kSumBytes;
    for (const uint32_t buffers : {2, 1}) {
        product.a.bundle = {batches.ofA, 0, buffers, a.stride};
        product.b.bundle = {batches.ofB, 0, buffers, b.stride};
        if (Cut(product, true).BytesInL1() + Cut(product, false).BytesInL1() <= room) {
            return;
        }
    }
    product.a.bundle = product.b.bundle = {};
}

// The requests of one call.
class Rounds {
public:
    Rounds(Object& object, const Batches& batches, const Output& output, CallSite at)
        : product_(object.product = ProductOf(object, at)), batches_(batches)
    {
        const Signature& signature = *object.signature;
        const TCubeTiling& t = product_.tiling;
        const bool isNormal = signature.a.layout == LayoutMode::NORMAL;
        if (!signature.isClient && batches.ofA == 0) {
            batches_.ofA = object.batchesOfA != 0 ? object.batchesOfA : isNormal ? t.ALayoutInfoB : t.BatchNum;
            batches_.ofB = object.batchesOfB != 0 ? object.batchesOfB : isNormal ? t.BLayoutInfoB : t.BatchNum;
        }
        RequireBatches(product_, batches_, output, at);
        TakeTurn(object, signature.isClient && !output.isSync, at);
        if (batches.accumulates) {
            RequireSums(object, at);
        }
        object.isUnderWay = false;
        object.hasSums = true;
        a_ = StackOfInput(product_, true, batches.strideA, at);
        b_ = StackOfInput(product_, false, batches.strideB, at);
        c_ = StackOf(signature.c, {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2},
                     signature.c.format == CubeFormat::NZ ? Padded(product_.m, kSide) : product_.m,
                     Padded(product_.n, product_.ColumnUnit()), at);
        summed_ = !isNormal && t.CLayoutInfoG == 1 ? std::max({t.ALayoutInfoG, t.BLayoutInfoG, 1}) : 1;
        product_.a.pitch = a_.pitch;
        product_.b.pitch = b_.pitch;
        Bundle(product_, batches_, a_, b_);
        request.at = at;
    }

    // Where C lacks the axis G, the products along it are added to what C holds.
    uint8_t AtomicFor(const Output& output) const
    {
        return summed_ > 1 ? static_cast<uint8_t>(AtomicMode::Add) : output.atomic;
    }

    // Returns where its results begin, in bytes, and what they take if they lie together.
    std::pair<uint64_t, uint64_t> Add(uint64_t round, Target& target)
    {
        const Signature& signature = *product_.signature;
        const uint32_t count = std::max(batches_.ofA, batches_.ofB);
        for (uint32_t index = 0; index < count; ++index) {
            const uint64_t result = (round * count + index) / summed_;
            const auto select = [&](View& view, const Stack& stack, uint32_t batch) {
                view.bundle.index = index / (count / batch);
                const uint64_t offset = stack.OffsetOf(round * batch + view.bundle.index);
                view.address = Advance(view.address, BytesIn(offset, signature.a.dtype));
            };
            Product product = product_;
            select(product.a, a_, batches_.ofA);
            select(product.b, b_, batches_.ofB);
            if (product.config().isBiasBatch) {
                product.bias = Advance(product.bias, BytesIn(result * product.n, signature.bias.dtype));
            }
            target.MoveTo(c_.OffsetOf(result), c_.pitch);
            target.AddAllBlocks(request, product, {}, batches_.accumulates);
        }
        const uint64_t each = product_.m * Padded(product_.n, product_.ColumnUnit());
        return {BytesIn(c_.OffsetOf(round * count / summed_), signature.c.dtype),
                BytesIn(DivideUp(count, summed_) * each, signature.c.dtype)};
    }

    Request request;

private:
    Product product_;
    Batches batches_;
    Stack a_, b_, c_;
    uint32_t summed_;
};

}  // namespace

void IterateBatch(Handle& handle, const Batches& batches, const Output& output, CallSite at)
{
    Object* const object = Computing(handle, "IterateBatch", ITERATE_MODE_BATCH, at);
    if (object == nullptr) {
        return;
    }
    const bool isLocal = IsLocal(output.tensor.address.space);
    if (isLocal && !output.isSync) {
        Refuse(kUnsupported, at, "an asynchronous IterateBatch writes only global memory");
    }
    Rounds rounds(*object, batches, output, at);
    Target target(*object, output.tensor, rounds.AtomicFor(output), output.isSequential && !isLocal, at);
    WarnOfRowsInUb(object->product, output.tensor, at);
    rounds.Add(0, target);
    Complete(*object, std::move(rounds.request), &target, output);
}

void IterateRounds(Handle& handle, const Batches& batches, const Output& output, CallSite at)
{
    Object* const object = Computing(handle, "IterateNBatch", ITERATE_MODE_N_BATCH, at);
    if (object == nullptr) {
        return;
    }
    RequireEnabled(*object, object->config().isNBatch, "IterateNBatch", "isNBatch", at);
    RequireWorkspace(*object, 0, "IterateNBatch", at);
    Rounds rounds(*object, batches, output, at);
    Target target(*object, object->workspace, rounds.AtomicFor(output), output.isSequential, at);
    object->rounds.clear();
    uint64_t answer = AnswersAskedFor();
    for (uint32_t round = 0; round < batches.rounds; ++round) {
        const auto [offset, bytes] = rounds.Add(round, target);
        RequireWorkspace(*object, offset + bytes, "IterateNBatch", at);
        if (!output.isSync && !output.isAwaitedLater) {
            rounds.request.steps.push_back({Step::Kind::Answer});
            object->rounds.push_back({{}, {Advance(object->workspace.address, offset), bytes}, ++answer});
        }
    }
    Complete(*object, std::move(rounds.request), nullptr, output);
}

Given GetRound(Handle& handle, const Given& tensor, bool isSync, CallSite at)
{
    Object* const object = Computing(handle, "GetBatchTensorC", ITERATE_MODE_DEFAULT, at);
    if (object == nullptr) {
        return {};
    }
    if (object->rounds.empty()) {
        Refuse(kCallOrder, at, "GetBatchTensorC has no batch to take from an asynchronous IterateNBatch");
    }
    const Promise promise = object->rounds.front();
    object->rounds.pop_front();
    WarnOfRowsInUb(object->product, tensor, at);
    return Redeem(promise, tensor, isSync, at);
}

}  // namespace opsim::mm
