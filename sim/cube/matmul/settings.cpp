// The calls that set an object up, and those that end its turn.
#include <atomic>

#include "cube/matmul/engine.h"
#include "cube/matmul/link.h"
#include "cube/mmad_calls.h"
#include "cube/tiling/check.h"

namespace opsim::mm {
namespace {

// Whether this core's calls on the object lead to products.
bool Drives(const Signature& signature)
{
    const bool runsOnCube = !signature.isClient || signature.constants.cfg.enableMixDualMaster;
    return Core::Current().IsCube() == runsOnCube;
}

Object& Restarted(Handle& handle)
{
    Object& object = ObjectOf(handle);
    object.isUnderWay = false;
    return object;
}

Address Reach(const Given& tensor, const char* name, CallSite at)
{
    const Space space = tensor.address.space;
    if (space != Space::Global && space != Space::Ub && space != Space::L1) {
        Refuse(kArgument, at, "%s must lie in global memory, the UB or the L1, and this tensor does not", name);
    }
    if (space == Space::Ub) {
        Stage(tensor, at);
    }
    return OnCube(tensor.address, at);
}

void SetMatrix(Object& object, bool isA, const Given& tensor, bool isTransposed, CallSite at)
{
    const Matrix& type = isA ? object.signature->a : object.signature->b;
    const char* const name = isA ? "A" : "B";
    if (isTransposed && !type.isTrans) {
        // Only there do both ways round take the same room, and are both known to work on a board.
        const bool works = !object.signature->isClient && BitsOf(type.dtype) == 16;
        const std::string what = Format("%s is to be transposed, but ISTRANS is false in its MatmulType", name);
        if (!works) {
            Refuse(kArgument, at, "%s", what.c_str());
        }
        RunningCore::Current().Fault(kUndeclaredTranspose, at, "%s", what.c_str());
    }
    if (type.isTrans && !isTransposed && !isA && object.signature->isSparse) {
        Refuse(kArgument, at, "a sparse B must be transposed");
    }
    WarnIf(type.isTrans && !isTransposed && BitsOf(type.dtype) != 16,
           "ISTRANS is true, and only a matrix of half or bfloat16_t may then be left untransposed", at);
    Source& source = isA ? object.a : object.b;
    source = {Reach(tensor, name, at), isTransposed, tensor.address.space == Space::Ub, {}};
}

void SetBias(Object& object, const Given& tensor, CallSite at)
{
    const DType bias = object.signature->bias.dtype;
    const DType input = object.signature->a.dtype;
    if (!object.config().enableSetBias || (object.tiling && object.tiling->isBias == 0)) {
        Refuse(kArgument, at, "SetBias is called, but %s",
               object.config().enableSetBias ? "the tiling's isBias is 0" : "enableSetBias is false");
    }
    if (bias != SumOf(input) && (bias != DType::Half || SumOf(input) != DType::Float)) {
        Refuse(kUnsupported, at, "the A2 adds no bias of %s to products of %s", NameOf(bias), NameOf(input));
    }
    object.bias = Reach(tensor, "the bias", at);
}

void RequireAlike(const Signature& one, const Signature& other, CallSite at)
{
    const MatmulConfig& x = one.constants.cfg;
    const MatmulConfig& y = other.constants.cfg;
    const char* const differing = x.enableMixDualMaster != y.enableMixDualMaster         ? "enableMixDualMaster"
                                  : x.isA2B2Shared != y.isA2B2Shared                     ? "isA2B2Shared"
                                  : one.isClient && SharesBoth(one) != SharesBoth(other) ? "IBShare for both A and B"
                                                                                         : nullptr;
    if (differing != nullptr) {
        Refuse(kUnsupported, at, "%s must hold for all of a kernel's objects, or for none", differing);
    }
}

// As far as Init can tell.
Product Foreseen(const Signature& signature, const TCubeTiling& tiling)
{
    Product product = {};
    product.signature = &signature;
    product.tiling = tiling;
    product.m = product.n = product.k = 1;
    product.a.rowsRunAlongK = !signature.a.isTrans;
    product.b.rowsRunAlongK = signature.b.isTrans;
    product.a.address.space = SpaceAt(signature.a.position);
    product.b.address.space = SpaceAt(signature.b.position);
    return product;
}

}  // namespace

uint64_t Objects::NewSerial()
{
    static std::atomic<uint32_t> serials{0};
    return uint64_t{++serials} << 32;
}

// A global object outlives its launch and is seen by all cores, so its ticket may be another core's.
Object& ObjectOf(Handle& handle)
{
    Objects& objects = Core::Current().Attached<Objects>();
    std::deque<Object>& all = objects.all;
    const uint64_t ticket = __atomic_load_n(&handle.ticket, __ATOMIC_RELAXED);
    if (ticket - objects.serial < all.size()) {
        return all[ticket - objects.serial];
    }
    const auto isHeld = [&](const Object& object) { return object.holder == &handle; };
    const size_t number = ticket == 0 ? all.size() : std::find_if(all.begin(), all.end(), isHeld) - all.begin();
    if (number == all.size()) {
        all.emplace_back().holder = &handle;
        all.back().signature = handle.signature;
    }
    __atomic_store_n(&handle.ticket, objects.serial + number, __ATOMIC_RELAXED);
    return all[number];
}

void Init(Handle& handle, const void* passed, CallSite at)
{
    Object& object = Restarted(handle);
    const Core& core = Core::Current();
    if (core.IsCube() && core.launch().shape.IsMixed() && !object.place && !object.config().enableMixDualMaster) {
        object.asOwn = *handle.signature;  // as in the callbacks of a CubeResGroupHandle
        object.asOwn.isClient = false;
        object.signature = &object.asOwn;
    }
    const Signature& signature = *object.signature;
    if (!Drives(signature) || (passed == nullptr && signature.constants.baseM == -1)) {
        return;
    }
    const TCubeTiling tiling = TilingInForce(signature.constants, static_cast<const TCubeTiling*>(passed));
    if (IsBlank(tiling)) {
        return object.tiling.reset();
    }
    CheckTiling(signature, tiling, at);
    WarnOfTypes(signature, at);
    if (object.tiling) {
        object.bias = {};
    }
    object.tiling = tiling;
    object.whole = {tiling.M, tiling.N, tiling.Ka, tiling.Kb, 0, false};
    object.m = tiling.singleCoreM;
    object.n = tiling.singleCoreN;
    object.k = tiling.singleCoreK;
    if (core.IsCube()) {
        Engine::Current(at).Reserve(Foreseen(signature, tiling));
    }
}

void InitAll(const Roster& roster, CallSite at)
{
    for (uint32_t place = 0; place < roster.count; ++place) {
        RequireAlike(*roster.handles[0]->signature, *roster.handles[place]->signature, at);
        ObjectOf(*roster.handles[place]).place = place;
        Init(*roster.handles[place], roster.tilings[place], at);
    }
}

// These options only leave calls out of the cube core's server.
void RequireEnabled(const Object& object, bool isEnabled, const char* call, const char* option, CallSite at)
{
    if (!isEnabled && object.signature->isClient && Drives(*object.signature)) {
        Refuse(kUnsupported, at, "%s is called, but the object's %s rules that out", call, option);
    }
}

void SetOrgShape(Handle& handle, int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t kc, CallSite at)
{
    Object& object = ObjectOf(handle);
    RequireEnabled(object, object.config().enableSetOrgShape, "SetOrgShape", "enableSetOrgShape", at);
    object.whole = {m, n, ka, kb, kc, true};
}

void SetSingleShape(Handle& handle, int32_t m, int32_t n, int32_t k, CallSite at)
{
    Object& object = Restarted(handle);
    RequireEnabled(object, object.config().enableSetTail, "SetTail or SetSingleShape", "enableSetTail", at);
    object.m = m == -1 ? object.m : m;
    object.n = n == -1 ? object.n : n;
    object.k = k == -1 ? object.k : k;
}

void SetInput(Handle& handle, Input input, const Given& tensor, bool isTransposed, CallSite at)
{
    Object& object = input == Input::Workspace || input == Input::Scales ? ObjectOf(handle) : Restarted(handle);
    if (!Drives(*object.signature)) {
        return;
    }
    switch (input) {
        case Input::A:
        case Input::B: return SetMatrix(object, input == Input::A, tensor, isTransposed, at);
        case Input::Bias: return SetBias(object, tensor, at);
        case Input::Scales:
            RequireEnabled(object, object.config().enableQuantVector, "SetQuantVector", "enableQuantVector", at);
            object.scales = Reach(tensor, "the vector of scales", at);
            Rescale(object);
            return;
        case Input::Index: object.index = tensor.address; return;
        case Input::Workspace:
            WarnIfDual(object, "SetWorkspace", at);
            object.workspace = tensor;
            return;
    }
}

void SetScalar(Handle& handle, Input input, uint64_t bits, CallSite at)
{
    Object& object = input == Input::Scales ? ObjectOf(handle) : Restarted(handle);
    if (input == Input::Scales) {
        RequireEnabled(object, object.config().enableQuantVector, "SetQuantScalar", "enableQuantVector", at);
        object.scale = bits;
        object.scales = {};
        return Rescale(object);
    }
    const DType dtype = object.signature->a.dtype;
    if (dtype != DType::Half && dtype != DType::Float) {
        Refuse(kUnsupported, at, "a scalar A or B must be half or float, not %s", NameOf(dtype));
    }
    Source& source = input == Input::A ? object.a : object.b;
    source = {{}, false, false, bits};
}

void DisableBias(Handle& handle, CallSite) { ObjectOf(handle).bias = ObjectOf(handle).product.bias = {}; }

void SetUserInfo(Handle& handle, uint64_t info, CallSite at)
{
    WarnIfDual(ObjectOf(handle), "SetUserDefInfo", at);
    ObjectOf(handle).userInfo = info;
}

void SetUserData(Handle& handle, uint64_t data, CallSite at)
{
    Object& object = ObjectOf(handle);
    RequireEnabled(object, object.config().enableSetDefineData, "SetSelfDefineData", "enableSetDefineData", at);
    WarnIfDual(object, "SetSelfDefineData", at);
    object.userData = object.product.userData = data;
}

void SetBatchCounts(Handle& handle, int32_t ofA, int32_t ofB, CallSite at)
{
    if (ofA <= 0 || ofB <= 0) {
        Refuse(kArgument, at, "SetBatchNum is given %d and %d, which must be positive", ofA, ofB);
    }
    ObjectOf(handle).batchesOfA = ofA;
    ObjectOf(handle).batchesOfB = ofB;
}

void SetHf32(Handle& handle, bool on, int32_t rounding, CallSite at)
{
    if (Core::Current().IsCube()) {
        cube::SetHf32(on, at);
        cube::SetHf32TiesToZero(rounding == 1, at);
    } else {
        WarnIf(on && Drives(*ObjectOf(handle).signature), "SetHF32 is only for a kernel of cube cores", at);
        ObjectOf(handle).hf32 = Hf32{on, rounding == 1};
    }
}

Object* Computing(Handle& handle, const char* call, IterateMode mode, CallSite at)
{
    Object& object = ObjectOf(handle);
    const Core& core = Core::Current();
    const bool isClient = object.signature->isClient;
    if (isClient && !object.place) {
        Refuse(kNotReady, at, "%s is called on %s", call,
               core.IsCube() ? "a cube core, which needs a MatmulImpl, or ASCENDC_CUBE_ONLY before the include"
                             : "an object that is outside the scope of its REGIST_MATMUL_OBJ");
    }
    if (core.launch().shape.cubes == 0) {
        Refuse(kUnsupported, at, "%s needs a cube core, and the kernel starts none", call);
    }
    if (isClient && object.config().enableMixDualMaster && mode != ITERATE_MODE_ALL) {
        Refuse(kUnsupported, at, "%s is called, but with enableMixDualMaster there is only IterateAll", call);
    }
    if (!Drives(*object.signature)) {
        return nullptr;
    }
    RequireEnabled(object, (object.config().iterateMode & mode) != 0, call, "iterateMode", at);
    if (!object.tiling) {
        Refuse(kNotReady, at, "%s is called on an object that has been given no tiling", call);
    }
    return &object;
}

void TakeTurn(Object& object, bool runsByItself, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Objects& objects = core.Attached<Objects>();
    if (Object* other = objects.busy; other != nullptr && other != &object) {
        other->lostSums = other->holdsSums;
        other->holdsSums = other->hasSums = false;
        if (other->config().enableEnd) {
            core.Report(
                {&kEndMissing, at, "another Matmul object has computed and not been ended", {}, {}, objects.busySince});
        }
    }
    objects.busy = runsByItself ? nullptr : &object;
    objects.busySince = at;
    object.holdsSums = object.lostSums = false;
}

void End(Handle& handle, CallSite at)
{
    Object& object = Restarted(handle);
    Objects& objects = Core::Current().Attached<Objects>();
    object.holdsSums = object.hasSums = false;
    if (objects.busy != &object) {
        return;
    }
    objects.busy = nullptr;
    if (Core::Current().IsCube()) {
        Engine::Current(at).Drain();
    } else {
        ReleaseSums(object, at);
    }
}

}  // namespace opsim::mm
