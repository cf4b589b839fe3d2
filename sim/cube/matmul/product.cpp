// The product that an object's settings describe.
#include "cube/matmul/object.h"

namespace opsim::mm {
namespace {

uint64_t NewEdition()
{
    const Core& core = Core::Current();
    return ++core.Attached<Objects>().editions * core.launch().shape.Cores() + core.subBlock();
}

View ViewOf(const Object& object, bool isA, CallSite at)
{
    const Source& source = isA ? object.a : object.b;
    const Matrix& type = isA ? object.signature->a : object.signature->b;
    const char* const name = isA ? "A" : "B";
    View view;
    if (source.constant) {
        return {View::Form::Constant, true, {}, 0, *source.constant};
    }
    if (source.address.space == Space::None) {
        Refuse(kNotReady, at, "SetTensor%s has not been called", name);
    }
    view.form = type.format == CubeFormat::NZ ? View::Form::Fractals : View::Form::Rows;
    view.rowsRunAlongK = isA != source.isTransposed;
    view.address = source.address;

    const bool isOwnSize = (source.isStaged && !object.whole.wasSet) || type.layout != LayoutMode::NONE ||
                           type.format == CubeFormat::VECTOR || source.address.space == Space::L1;
    const int64_t along = isOwnSize ? (isA ? object.m : object.n) : isA ? object.whole.m : object.whole.n;
    int64_t k = isOwnSize ? object.k : isA ? object.whole.ka : object.whole.kb;
    k /= !isA && object.signature->isSparse ? 2 : 1;
    const int64_t pitch = view.rowsRunAlongK == (view.form == View::Form::Rows) ? k : along;
    if (pitch <= 0) {
        Refuse(kNotReady, at, "neither the tiling nor SetOrgShape gives the whole shape of %s", name);
    }
    view.pitch = view.form == View::Form::Fractals ? Padded(pitch, kSide)
                 : source.isStaged && isOwnSize    ? Padded(pitch, C0Of(type.dtype))
                                                   : pitch;
    if (type.dtype == DType::Int4) {
        const int64_t inner = view.rowsRunAlongK ? object.k : isA ? object.m : object.n;
        if ((isA && source.isTransposed) || inner % 2 != 0 || view.pitch % 2 != 0) {
            Refuse(kUnsupported, at, "rows of int4b_t must have an even length, and such an A cannot be transposed");
        }
    }
    return view;
}

void RequireShape(const Object& object, CallSite at)
{
    const CubeFormat format = object.signature->a.format;
    if (object.m <= 0 || object.n <= 0 || object.k <= 0) {
        Refuse(kArgument, at, "the core's M, N and K are %ld, %ld and %ld, and must be positive", object.m, object.n,
               object.k);
    }
    if ((format == CubeFormat::VECTOR || format == CubeFormat::SCALAR) && (object.m != 1 || object.a.isTransposed)) {
        Refuse(kArgument, at, "an A that is VECTOR or SCALAR must have one row, and cannot be transposed");
    }
}

// The copies of a smaller product report their stray bytes themselves. Those of a garbage shape would take hours.
void RequireWithinTensor(const Product& product, bool isA, CallSite at)
{
    constexpr double kManyBlocks = 256;
    const Signature& signature = *product.signature;
    const View& view = isA ? product.a : product.b;
    const Region* region =
        view.address.space == Space::Global ? RegionOf(Core::Current().launch(), view.address) : nullptr;
    if (region == nullptr || (isA ? signature.copyA : signature.copyB) != nullptr ||
        1.0 * product.BlocksOfM() * product.BlocksOfN() * product.BlocksOfK() <= kManyBlocks) {
        return;
    }
    const uint32_t along = isA ? product.m : product.n;
    const uint32_t k = product.k / (!isA && signature.isSparse ? 2 : 1);
    const double rows = view.rowsRunAlongK ? along : k;
    const double columns = view.rowsRunAlongK ? k : along;
    const double elements = view.form == View::Form::Rows ? (rows - 1) * view.pitch + columns : rows * columns;
    if (const double bytes = elements * BitsOf(signature.a.dtype) / 8; bytes > 2.0 * region->bytes + kFractalBytes) {
        Refuse(kArgument, at, "with the core's M, N and K of %u, %u and %u, %c spans %.0f bytes, but %s has only %lu",
               product.m, product.n, product.k, isA ? 'A' : 'B', bytes, region->name.c_str(), region->bytes);
    }
}

}  // namespace

Product ProductOf(Object& object, CallSite at)
{
    const Signature& signature = *object.signature;
    RequireShape(object, at);
    Product product = {};
    product.signature = &signature;
    product.tiling = *object.tiling;
    product.m = object.m;
    product.n = object.n;
    product.k = object.k;
    product.a = ViewOf(object, true, at);
    product.b = ViewOf(object, false, at);
    RequireWithinTensor(product, true, at);
    RequireWithinTensor(product, false, at);
    RequireFewBlocks(uint64_t{product.BlocksOfM()} * product.BlocksOfN(), at);
    product.bias = object.bias;
    product.userInfo = object.userInfo;
    product.userData = object.userData;
    if (object.config().isPartialOutput && object.bias.space != Space::None) {
        Refuse(kUnsupported, at, "isPartialOutput takes no bias");
    }
    if (IsQuantized(signature.a.dtype, signature.c.dtype)) {
        if (!object.scale && object.scales.space == Space::None) {
            Refuse(kNotReady, at, "a C of %s from %s needs SetQuantScalar or SetQuantVector first",
                   NameOf(signature.c.dtype), NameOf(signature.a.dtype));
        }
        product.scales = object.scales;
        product.scale = object.scale.value_or(0);
    }
    if (signature.isSparse) {
        if (object.index.space == Space::None) {
            Refuse(kNotReady, at, "SetSparseIndex has not been called");
        }
        product.index = object.index;
        product.indexRows = Padded(std::max(object.whole.n, object.n), kSide);
    }

    // With IBShare, the same product of both vector cores has one edition.
    constexpr uint64_t kShared = uint64_t{1} << 63;
    product.edition = NewEdition();
    const uint64_t shared = kShared | (uint64_t{++object.productsBegun} * kMostObjects + object.place.value_or(0));
    product.a.edition = signature.isClient && signature.a.ibShare ? shared : product.edition;
    product.b.edition = signature.isClient && signature.b.ibShare ? shared : product.edition;
    return product;
}

void RequireFewBlocks(uint64_t blocks, CallSite at)
{
    constexpr uint64_t kMostBlocks = 1 << 20;
    if (blocks > kMostBlocks) {
        Refuse(kArgument, at, "the simulator computes at most %lu base blocks of C in one call, and this has more",
               kMostBlocks);
    }
}

void Rescale(Object& object)
{
    if (IsQuantized(object.signature->a.dtype, object.signature->c.dtype)) {
        object.product.scales = object.scales;
        object.product.scale = object.scale.value_or(0);
        object.product.edition = NewEdition();
    }
}

}  // namespace opsim::mm
