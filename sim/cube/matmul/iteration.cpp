// Iterate, GetTensorC and IterateAll, and the waits that go with them.
#include "cube/matmul/link.h"

namespace opsim::mm {
namespace {

void Begin(Object& object, CallSite at)
{
    object.product = ProductOf(object, at);
    object.iterationsLeft = 0;
    object.blocks.clear();
}

Request RequestFor(const Product& product, CallSite at)
{
    Request request;
    request.at = at;
    request.products = {product};
    return request;
}

// A C for the UB is computed ahead, into the workspace. Any other block, or an atomic one, is computed when it is
// taken.
void BeginAhead(Object& object, CallSite at)
{
    Begin(object, at);
    object.holdsSums = false;
    const Product& product = object.product;
    for (std::optional<Block> block; (block = BlockAfter(product, block));) {
        object.blocks.push_back({*block});
    }
    object.iterationsLeft = object.blocks.size();
    if (!IsInUb(object.signature->c.position)) {
        return WarnIf(!IsGiven(object.workspace.address), "an asynchronous Iterate needs SetWorkspace first", at);
    }
    RequireWorkspace(object, 0, "an asynchronous Iterate", at);
    Target target(object, object.workspace, 0, true, at);
    Request request = RequestFor(product, at);
    uint64_t answer = AnswersAskedFor();
    for (Promise& promise : object.blocks) {
        const uint64_t before = target.BytesSoFar();
        const Place place = target.PlaceOf(product, promise.block);
        promise.place = {place.address, target.BytesSoFar() - before};
        promise.answer = ++answer;
        request.steps.insert(request.steps.end(), {{Step::Kind::Multiply, 0, promise.block},
                                                   {Step::Kind::Store, 0, promise.block, place},
                                                   {Step::Kind::Answer}});
    }
    RequireWorkspace(object, target.BytesSoFar(), "an asynchronous Iterate", at);
    TakeTurn(object, true, at);
    Submit(object, std::move(request));
}

// The vector cores of a dual master only keep step with the cube core.
void FollowCube(Object& object, const Output& output, CallSite at)
{
    Request request;
    request.at = at;
    Complete(object, std::move(request), nullptr, output);
}

}  // namespace

void RequireWorkspace(const Object& object, uint64_t bytes, const char* call, CallSite at)
{
    if (object.workspace.address.space == Space::None) {
        Refuse(kWorkspace, at, "%s needs SetWorkspace first", call);
    }
    if (object.workspace.bytes != 0 && object.workspace.bytes < bytes) {
        Refuse(kWorkspace, at, "%s needs %lu bytes of workspace, and SetWorkspace gave %lu", call, bytes,
               object.workspace.bytes);
    }
}

void RequireSums(const Object& object, CallSite at)
{
    const Product& product = object.product;
    if (product.BlocksOfM() > 1 || product.BlocksOfN() > 1) {
        Refuse(kUnsupported, at, "enPartialSum needs a C of one base block, and %u x %u is more than %d x %d",
               product.m, product.n, product.tiling.baseM, product.tiling.baseN);
    }
    if (!object.hasSums) {
        Refuse(kCallOrder, at, "enPartialSum is true, but the L0C holds no sums of this object");
    }
}

void Complete(Object& object, Request request, const Target* target, const Output& output)
{
    const CallSite at = request.at;
    const bool waits = output.isSync || (target != nullptr && target->IsInUb());
    if (waits || output.isAwaitedLater) {
        request.steps.push_back({Step::Kind::Answer});
    }
    const uint64_t answer = Submit(object, std::move(request));
    if (Core::Current().IsCube()) {
        return;
    }
    if (waits) {
        AwaitAnswer(answer, "Matmul", at);
    } else if (output.isAwaitedLater) {
        object.waits.push_back({answer, at});
    }
    if (target != nullptr) {
        target->Fetch(output.isSync);
    }
}

Given Redeem(const Promise& promise, const Given& tensor, bool waits, CallSite at)
{
    AwaitAnswer(promise.answer, "GetTensorC", at);
    if (tensor.address.space == Space::Ub) {
        FetchIntoUb(tensor.address, promise.place.address, {0, 1, promise.place.bytes, 0}, at);
        if (waits) {
            AwaitFetches(PIPE_S, at);
        }
    }
    return promise.place;
}

bool Iterate(Handle& handle, bool accumulates, bool isSync, const Given& sums, CallSite at)
{
    Object* const object = Computing(handle, "Iterate", ITERATE_MODE_NORMAL, at);
    if (object == nullptr) {
        return false;
    }
    const Signature& signature = *object->signature;
    if (signature.policy == Policy::NBuffer33 || (signature.isClient && SharesBoth(signature))) {
        Refuse(kUnsupported, at, "Iterate is called, but with %s there is only IterateAll",
               signature.policy == Policy::NBuffer33 ? "NBuffer33MatmulPolicy" : "IBShare for both A and B");
    }
    if ((signature.c.position == AscendC::TPosition::CO1) != (sums.address.space == Space::L0C)) {
        Refuse(kArgument, at, "with C at CO1, Iterate must be given a tensor there");
    }
    const bool goesOn = std::exchange(object->isUnderWay, true);
    WarnIf(!goesOn && object->config().doMultiDataLoad && object->config().scheduleType == ScheduleType::OUTER_PRODUCT,
           "the MDL template has OUTER_PRODUCT only for IterateAll", at);
    if (!isSync && signature.isClient && !accumulates) {
        if (!goesOn) {
            BeginAhead(*object, at);
        }
        return object->isUnderWay = object->iterationsLeft-- > 0;
    }
    if (!goesOn) {
        Begin(*object, at);
    }
    const auto block = BlockAfter(object->product, goesOn ? std::optional(object->block) : std::nullopt);
    if (!block) {
        return object->isUnderWay = false;
    }
    const bool isKernels = sums.address.space == Space::L0C;
    TakeTurn(*object, false, at);
    if (accumulates && !isKernels) {
        RequireSums(*object, at);
    }
    object->block = *block;
    object->holdsSums = object->hasSums = !isKernels;
    Request request = RequestFor(object->product, at);
    request.steps = {{accumulates ? Step::Kind::Accumulate : Step::Kind::Multiply, 0, *block, {sums.address}}};
    request.keepsSums = true;
    Submit(*object, std::move(request));
    return true;
}

Given GetBlock(Handle& handle, const Output& output, CallSite at)
{
    Object* const object = Computing(handle, "GetTensorC", ITERATE_MODE_DEFAULT, at);
    if (object == nullptr) {
        return {};
    }
    RequireEnabled(*object, object->config().enableGetTensorC, "GetTensorC", "enableGetTensorC", at);
    const Product& product = object->product;
    const Space space = output.tensor.address.space;
    const bool isAhead = !object->holdsSums;
    if (isAhead && object->blocks.empty()) {
        Refuse(kCallOrder, at, "GetTensorC has no block to take: %s",
               object->lostSums ? "another object has overwritten it in the L0C" : "no Iterate has computed a new one");
    }
    Request request = RequestFor(product, at);
    Block block = object->block;
    if (isAhead) {
        const Promise promise = object->blocks.front();
        object->blocks.pop_front();
        object->block = block = promise.block;
        if (promise.answer != 0 && (space == Space::None || (space == Space::Ub && output.atomic == 0))) {
            return Redeem(promise, output.tensor, output.isSync, at);
        }
        TakeTurn(*object, true, at);
        request.steps.push_back({Step::Kind::Multiply, 0, block});
    }
    if (space == Space::None) {
        Refuse(kUnsupported, at, "GetTensorC without a tensor needs an asynchronous Iterate, and C at VECIN");
    }
    const bool isSequential = output.isSequential || (isAhead && space == Space::Ub);
    if (object->config().isPartialOutput && !isSequential) {
        Refuse(kUnsupported, at, "isPartialOutput needs enSequentialWrite");
    }
    object->holdsSums = false;
    Target target(*object, output.tensor, output.atomic, isSequential, at);
    if (output.copy.address.space != Space::None) {
        request.steps.push_back({Step::Kind::StoreAndKeep, 0, block, target.PlaceOf(product, block)});
        target = Target(*object, output.copy, 0, isSequential || isAhead, at);
    }
    request.steps.push_back({Step::Kind::Store, 0, block, target.PlaceOf(product, block)});
    if (const auto partner = object->signature->isClient ? std::nullopt : PartnerOf(product, block)) {
        object->block = *partner;
        request.steps.push_back({Step::Kind::Multiply, 0, *partner});
        request.steps.push_back({Step::Kind::Store, 0, *partner, target.PlaceOf(product, *partner)});
    }
    Complete(*object, std::move(request), &target, {{}, 0, false, output.isSync || !target.IsInUb()});
    return {};
}

void WaitForBlock(Handle& handle, CallSite at)
{
    if (Computing(handle, "WaitGetTensorC", ITERATE_MODE_DEFAULT, at) != nullptr) {
        AwaitFetches(PIPE_V, at);
    }
}

AscendC::MatrixOffset OffsetOfBlock(Handle& handle, CallSite at)
{
    const Object* const object = Computing(handle, "GetOffsetC", ITERATE_MODE_DEFAULT, at);
    if (object == nullptr) {
        return {};
    }
    const Product& product = object->product;
    if (product.signature == nullptr) {
        Refuse(kCallOrder, at, "GetOffsetC is called before any Iterate");
    }
    const int32_t row = object->block.m * product.tiling.baseM;
    const int32_t column = object->block.n * product.tiling.baseN;
    const int64_t pitch = object->whole.nOfC != 0 ? object->whole.nOfC : object->whole.n;
    return {static_cast<int32_t>(row * pitch + column), row, column,
            static_cast<int32_t>(product.HeightOf(object->block)),
            static_cast<int32_t>(product.WidthOf(object->block))};
}

void IterateAll(Handle& handle, const Output& output, bool isFake, CallSite at)
{
    const Signature& signature = *ObjectOf(handle).signature;
    const bool isDual = signature.isClient && signature.constants.cfg.enableMixDualMaster;
    Object* const object = Computing(handle, "IterateAll", ITERATE_MODE_ALL, at);
    if (object == nullptr) {
        return isDual ? FollowCube(ObjectOf(handle), output, at) : void();
    }
    const bool isJoint = signature.isClient && SharesBoth(signature);
    if (object->config().isPartialOutput || signature.c.position == AscendC::TPosition::CO1) {
        Refuse(kUnsupported, at, "IterateAll is called, but isPartialOutput and a C at CO1 need Iterate");
    }
    if (IsLocal(output.tensor.address.space) && (isJoint || !output.isSync)) {
        Refuse(kUnsupported, at, "IterateAll writes only global memory when %s",
               isJoint ? "A and B both have IBShare" : "it is asynchronous");
    }
    Request request;
    request.at = at;
    const bool isShared = signature.a.ibShare || signature.b.ibShare;
    request.kind = isJoint ? Request::Kind::Joint : isShared ? Request::Kind::Shared : Request::Kind::Own;
    const bool goesOn = std::exchange(object->isUnderWay, false) && object->blocks.empty();
    if (isDual) {
        JoinVectorCores(at);
    }
    std::optional<Target> target;
    if (isFake || (isJoint && Core::Current().subBlock() != 0)) {
        ++object->productsBegun;
    } else {
        if (!goesOn) {
            Begin(*object, at);
        }
        TakeTurn(*object, signature.isClient && !output.isSync, at);
        target.emplace(*object, output.tensor, output.atomic, output.isSequential, at);
        target->AddAllBlocks(request, object->product, goesOn ? std::optional(object->block) : std::nullopt, false);
    }
    Complete(*object, std::move(request), target ? &*target : nullptr, output);
    if (isDual && (output.isSync || output.isAwaitedLater)) {
        AnswerVectorCores(at);
    }
}

void WaitForAll(Handle& handle, const char* call, CallSite at)
{
    Object& object = ObjectOf(handle);
    if (Core::Current().IsCube()) {
        return;
    }
    if (object.waits.empty()) {
        Refuse(kCallOrder, at, "%s would wait forever: no asynchronous call has asked for this wait", call);
    }
    AwaitAnswer(object.waits.front().answer, call, at);
    object.waits.pop_front();
}

}  // namespace opsim::mm
