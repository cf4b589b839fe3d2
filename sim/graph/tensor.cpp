// The data of a ge::Tensor.
#include "graph/tensor.h"

#include <cstring>

namespace ge {

struct Tensor::State {
    TensorDesc desc;
    std::shared_ptr<uint8_t> data;
    size_t bytes = 0;
};

Tensor::Tensor() : state_(std::make_shared<State>()) {}
Tensor::Tensor(const TensorDesc& desc) : Tensor() { state_->desc = desc; }
Tensor::Tensor(const TensorDesc& desc, const std::vector<uint8_t>& data) : Tensor(desc, data.data(), data.size()) {}
Tensor::Tensor(const TensorDesc& desc, const uint8_t* data, size_t bytes) : Tensor(desc) { SetData(data, bytes); }

TensorDesc Tensor::GetTensorDesc() const { return state_->desc; }
const uint8_t* Tensor::GetData() const { return state_->data.get(); }
uint8_t* Tensor::GetData() { return state_->data.get(); }
size_t Tensor::GetSize() const { return state_->bytes; }

graphStatus Tensor::SetTensorDesc(const TensorDesc& desc)
{
    state_->desc = desc;
    return GRAPH_SUCCESS;
}

graphStatus Tensor::SetData(const uint8_t* data, size_t bytes)
{
    auto* copy = data || bytes == 0 ? new (std::nothrow) uint8_t[bytes] : nullptr;
    if (copy && bytes != 0) {
        memcpy(copy, data, bytes);
    }
    return SetData(copy, bytes, [](uint8_t* owned) { delete[] owned; });
}

graphStatus Tensor::SetData(uint8_t* data, size_t bytes, const DeleteFunc& deleter)
{
    if (!data || !deleter) {
        return GRAPH_FAILED;
    }
    state_->data = std::shared_ptr<uint8_t>(data, deleter);
    state_->bytes = bytes;
    return GRAPH_SUCCESS;
}

graphStatus Tensor::IsValid() const
{
    const Shape shape = state_->desc.GetShape();
    const int64_t bytes = GetSizeInBytes(shape.GetDims().empty() ? 1 : shape.GetShapeSize(), GetDataType());
    return bytes == static_cast<int64_t>(state_->bytes) ? GRAPH_SUCCESS : GRAPH_FAILED;
}

}  // namespace ge
