// Tensor traits: an element type together with a position and a layout.
#pragma once

#include "basic_api/constants.h"
#include "basic_api/layout.h"

namespace AscendC {

template <typename T, TPosition pos = TPosition::GM, typename LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
public:
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = pos;

    constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

    LayoutType& GetLayout() { return layout_; }
    const LayoutType& GetLayout() const { return layout_; }
    void SetLayout(const LayoutType& layout) { layout_ = layout; }
    constexpr auto GetShape() const { return layout_.GetShape(); }
    constexpr auto GetStride() const { return layout_.GetStride(); }

private:
    LayoutType layout_;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr auto MakeTensorTrait(const LayoutType& layout)
{
    static_assert(is_layout<LayoutType>::value, "MakeTensorTrait takes a Layout");
    return TensorTrait<T, pos, LayoutType>(layout);
}

template <typename T>
struct is_tensorTrait : Std::false_type {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};

}  // namespace AscendC

namespace opsim {

template <typename T, AscendC::TPosition pos, typename LayoutType>
struct Untraited<AscendC::TensorTrait<T, pos, LayoutType>> {
    using Type = T;
};

template <typename Trait>
constexpr uint32_t CountElementsOf()
{
    using Count = decltype(layout::Elements(Trait().GetShape()));
    static_assert(layout::kIsConstant<Count>, "a TensorTrait gives a tensor its size only if its shape is of Std::Int");
    return Count::value;
}

template <typename Trait>
constexpr uint32_t kElementsOf = CountElementsOf<Trait>();

}  // namespace opsim
