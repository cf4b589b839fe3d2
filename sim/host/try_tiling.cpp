// Infershape and tiling alone, without aclnn's wrapper, for a search that tries calls by the thousand.
#include <algorithm>
#include <cstring>

#include "host/kernel.h"
#include "trace/tiling_course.h"

namespace opsim {
namespace {

// A call as 64-bit words, which scripts/opsmath/verify/search/probe.py writes. A list is its length and its items.
class CallReader {
public:
    explicit CallReader(const int64_t* words) : next_(words) {}

    // A tensor is its shape and the address of its values, if the host has them.
    TensorLists Tensors(const std::vector<ParamSpec>& params, size_t row)
    {
        TensorLists lists;
        for (const ParamSpec& param : params) {
            for (NodeTensor& tensor : lists.emplace_back(*next_++)) {
                tensor.dtype = param.dtypes.values[row];
                tensor.format = param.formats.values[row];
                Read(tensor.shape);
                tensor.hostValues = reinterpret_cast<const void*>(*next_++);
            }
        }
        return lists;
    }

    AttrValue Attribute(AttrValue ofItsKind)
    {
        std::visit([this](auto& value) { Read(value); }, ofItsKind);
        return ofItsKind;
    }

private:
    template <typename Whole>
    void Read(Whole& value)
    {
        value = static_cast<Whole>(*next_++);
    }

    void Read(float& value)
    {
        double real = 0;
        std::memcpy(&real, next_++, sizeof(real));
        value = static_cast<float>(real);
    }

    void Read(std::string& text)
    {
        std::vector<char> letters;
        Read(letters);
        text.assign(letters.begin(), letters.end());
    }

    template <typename Item>
    void Read(std::vector<Item>& list)
    {
        list.clear();
        for (int64_t left = *next_++; left > 0; --left) {
            Item item{};
            Read(item);
            list.push_back(item);
        }
    }

    const int64_t* next_;
};

struct Tried {
    const char* error;  // null if the call was taken
    uint64_t blocks;    // 0 if there is nothing to run
    uint64_t key;
    uint64_t outputElements;  // of the largest
    uint64_t steps;
    const uint8_t* data;
    uint64_t dataBytes;
    const Feature* features;
    uint64_t featureCount;
};

uint64_t LargestOutput(const Node& node)
{
    double largest = 0;
    for (const std::vector<NodeTensor>& tensors : node.outputs) {
        for (const NodeTensor& tensor : tensors) {
            double elements = 1;
            for (const int64_t dim : tensor.shape) {
                elements *= static_cast<double>(dim);
            }
            largest = std::max(largest, elements);
        }
    }
    return static_cast<uint64_t>(std::min(largest, 0x1p62));
}

}  // namespace
}  // namespace opsim

// With `infers`, the outputs' shapes are replaced by infershape's. What `tried` points to lasts until the next call.
extern "C" void opsim_try_tiling(const char* type, uint64_t row, bool infers, const int64_t* words, opsim::Tried* tried)
{
    using namespace opsim;
    static auto* const course = new TilingCourse;
    static auto* const tiling = new Tiling;
    Node node;
    node.type = type;
    *tiling = {};
    TakeRecentError();
    NodeStatus status = Reporting(node, [&] {
        const Signature& signature = FindOperator(type).signature;
        CallReader reader(words);
        node.inputs = reader.Tensors(signature.inputs, row);
        node.outputs = reader.Tensors(signature.outputs, row);
        for (const AttrSpec& attribute : signature.attrs) {
            node.attrs.push_back(reader.Attribute(attribute.value));
        }
    });
    course->Begin();
    status = status == 0 && infers ? InferShape(node) : status;
    status = status == 0 ? Tile(node, *tiling) : status;
    const std::vector<Feature>& features = course->End();
    *tried = {status == 0 ? nullptr : TakeRecentError(),
              tiling->blockCount,
              tiling->key,
              LargestOutput(node),
              course->steps(),
              tiling->data.data(),
              tiling->data.size(),
              features.data(),
              features.size()};
}
