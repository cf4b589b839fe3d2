// Host code that does one thing for each number of elements. A comment names the finding, or says that there is none.
#include <array>

#include "log/log.h"
#include "op_host/tiling_templates_registry.h"

namespace {

struct Dims {
    int64_t rank;
    int64_t dims[8];
};

int64_t table[4];

int64_t At(const int64_t* values, int64_t index) { return values[index]; }  // At

int64_t Sign(int64_t value)  // Sign
{
    if (value > 0) {
        return 1;
    }
}

// A tiling class that logs an error and then answers with `status`.
struct Complaining : Ops::Base::TilingBaseClass {
    Complaining(gert::TilingContext* context, ge::graphStatus status) : TilingBaseClass(context), status(status) {}
    ge::graphStatus GetShapeAttrsInfo() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus GetPlatformInfo() override { return ge::GRAPH_SUCCESS; }
    bool IsCapable() override { return true; }
    ge::graphStatus DoOpTiling() override
    {
        OP_LOGE(context_, "not for this shape");  // Complaining
        return status;
    }
    ge::graphStatus DoLibApiTiling() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus GetWorkspaceSize() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus PostTiling() override { return ge::GRAPH_SUCCESS; }
    uint64_t GetTilingKey() const override { return 0; }
    ge::graphStatus status;
};

// `one` is 1, which the compiler must not know.
int64_t Misbehave(gert::TilingContext* context, int64_t count, int one)
{
    int64_t local[4] = {};
    Dims dims = {};
    Dims* last = &dims;
    std::array<int64_t, 4> fixed = {};
    std::vector<int64_t> grown, empty;
    grown.reserve(8);
    grown.resize(4);
    const std::unique_ptr<int64_t[]> heap(new int64_t[4]());
    const std::unique_ptr<int64_t, void (*)(void*)> block(static_cast<int64_t*>(calloc(4, 8)), free);
    const int64_t* stale = grown.data();
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    // clang-format off
    switch (count) {
        case 101: return local[-one];  // host-out-of-bounds: the index -1 is outside an array
        case 102: return last->dims[7 + one];  // host-out-of-bounds: the index 8
        case 103: return At(local, 3 + one);  // host-out-of-bounds in At: byte 32 of 'local', which has 32
        case 104: return At(table, 3 + one);  // host-out-of-bounds in At: global-buffer-overflow
        case 105: return heap[3 + one] = 0;  // host-out-of-bounds: a write of 8 bytes reaches byte 32 of a block
        case 106: return block.get()[3 + one];  // host-out-of-bounds: heap-buffer-overflow
        case 107: return grown[3 + one];  // host-out-of-bounds: the index 4 is outside a container of 4
        case 108: return fixed[3 + one];  // host-out-of-bounds: the index 4
        case 109: return empty.back();  // host-out-of-bounds: an empty container
        case 110: return shape[-one];  // host-out-of-bounds: the index -1
        case 111: return memcpy_s(local, 64, &dims, 39 + one);  // host-out-of-bounds: a write of 40 bytes
        case 112: return grown.resize(99), *stale;  // host-use-after-free: a read of 8 bytes
        case 113: return one * 65536 * 32768;  // host-overflow: 65536 * 32768 does not fit in 'int'
        case 114: return INT64_MIN - one;  // host-overflow: -9223372036854775808 - 1
        case 115: return 1 << (31 + one);  // host-shift: is shifted by 32
        case 116: return (3 * one) << 31;  // host-shift: 3 << 31 does not fit
        case 117: return count % (one - 1);  // host-division-by-zero: 117 is divided by zero
        case 118: return Sign(-one);  // host-missing-return in Sign: without returning
        case 119: OP_LOGE(context, "no tile of %d fits", one); return 0;  // ignored-error: tiling returned success
        case 120: return Complaining(context, ge::GRAPH_FAILED).DoTiling();  // ignored-error in Complaining: not for
        case 121: throw std::out_of_range(std::to_string(INT32_MAX + one));  // host-overflow: 2147483647
        case 122: return context->GetWorkspaceSizes(2)[0] = 0;  // unset-workspace-size: of workspace 1
        case 201: return local[one] + last->dims[6 + one] + At(table, 2 + one) + heap[2 + one] + block.get()[3];  // none
        case 202: return grown[2 + one] + fixed[2 + one] + grown.back() + shape[one - 1] + Sign(one);  // none
        case 203: return memcpy_s(local, 32, &empty[0], empty.size()) + memcpy_s(local, 32, &dims, 32);  // none
        case 204: return (one << 31) + int64_t{-one << 4} + (0U - one) + one * int64_t{65536} * 32768;  // none
        case 205: return free(strdup("text")), free(realloc(malloc(1), 9)), 0;  // none
        case 206: OP_LOGW(context, "a small tile"); return 0;  // none
        case 207: return Complaining(context, ge::GRAPH_PARAM_INVALID).DoTiling();  // none
        case 208: try { return grown.at(9); } catch (const std::exception&) { return At(local, one); }  // none
        case 209: return context->GetWorkspaceSizes(1)[0] = 0, context->GetWorkspaceSizes(1)[0];  // none
    }
    // clang-format on
    if (count > INT32_MAX) {
        OP_LOGE(context, "too many");  // Huge
    }
    return 0;
}

void Infer(gert::InferShapeContext* context)
{
    const int64_t count = context->GetInputShape(0)->GetShapeSize();
    // clang-format off
    switch (count) {
        case 131: (*context->GetOutputShape(0))[count] = 1; break;  // host-out-of-bounds: the index 131
        case 132: OP_LOGE(context, "no such shape"); break;  // ignored-error: infershape returned success
    }
    // clang-format on
}

}  // namespace
