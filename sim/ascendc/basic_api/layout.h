// Layouts: shapes, strides and the index of a coordinate.
#pragma once

#include "basic_api/standard_library.h"

namespace opsim::layout {

using AscendC::Std::is_tuple_v;

template <typename T>
constexpr bool kIsConstant = false;
template <typename T, T value>
constexpr bool kIsConstant<std::integral_constant<T, value>> = true;

// Constants give a constant, which a kernel may read from the result's type.
#define OPSIM_ARITHMETIC(name, sign)                              \
    template <typename T, typename U>                             \
    constexpr auto name(T left, U right)                          \
    {                                                             \
        if constexpr (kIsConstant<T> && kIsConstant<U>) {         \
            return AscendC::Std::Int<(T::value sign U::value)>{}; \
        } else {                                                  \
            return left sign right;                               \
        }                                                         \
    }
OPSIM_ARITHMETIC(Sum, +)
OPSIM_ARITHMETIC(Product, *)
OPSIM_ARITHMETIC(Quotient, /)
OPSIM_ARITHMETIC(Remainder, %)
#undef OPSIM_ARITHMETIC

template <size_t axis = 0, typename Shape>
constexpr auto Elements(const Shape& shape)
{
    if constexpr (!is_tuple_v<Shape>) {
        return shape;
    } else if constexpr (axis == std::tuple_size_v<Shape>) {
        return AscendC::Std::Int<1>{};
    } else {
        return Product(Elements(std::get<axis>(shape)), Elements<axis + 1>(shape));
    }
}

// One number for several axes is spread over them from the first on, and the last takes all that is left.
template <size_t axis = 0, typename Coord, typename Shape, typename Stride>
constexpr auto Index(const Coord& coord, const Shape& shape, const Stride& stride)
{
    if constexpr (!is_tuple_v<Shape>) {
        static_assert(!is_tuple_v<Coord>, "Crd2Idx: the coordinate has more axes than the shape");
        return Product(coord, stride);
    } else if constexpr (axis == std::tuple_size_v<Shape>) {
        return AscendC::Std::Int<0>{};
    } else if constexpr (is_tuple_v<Coord>) {
        static_assert(std::tuple_size_v<Coord> == std::tuple_size_v<Shape>,
                      "Crd2Idx: the coordinate and the shape differ in their number of axes");
        return Sum(Index(std::get<axis>(coord), std::get<axis>(shape), std::get<axis>(stride)),
                   Index<axis + 1>(coord, shape, stride));
    } else if constexpr (axis + 1 == std::tuple_size_v<Shape>) {
        return Index(coord, std::get<axis>(shape), std::get<axis>(stride));
    } else {
        const auto extent = Elements(std::get<axis>(shape));
        return Sum(Index(Remainder(coord, extent), std::get<axis>(shape), std::get<axis>(stride)),
                   Index<axis + 1>(Quotient(coord, extent), shape, stride));
    }
}

}  // namespace opsim::layout

namespace AscendC {

template <typename... Shapes>
using Shape = Std::tuple<Shapes...>;
template <typename... Strides>
using Stride = Std::tuple<Strides...>;
template <typename... Coords>
using Coord = Std::tuple<Coords...>;

template <typename... Ts>
constexpr Shape<Ts...> MakeShape(const Ts&... extents)
{
    return {extents...};
}

template <typename... Ts>
constexpr Stride<Ts...> MakeStride(const Ts&... steps)
{
    return {steps...};
}

template <typename... Ts>
constexpr Coord<Ts...> MakeCoord(const Ts&... indices)
{
    return {indices...};
}

template <typename ShapeType, typename StrideType>
class Layout {
public:
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

    constexpr Layout& layout() { return *this; }
    constexpr const Layout& layout() const { return *this; }
    constexpr ShapeType& GetShape() { return shape_; }
    constexpr const ShapeType& GetShape() const { return shape_; }
    constexpr StrideType& GetStride() { return stride_; }
    constexpr const StrideType& GetStride() const { return stride_; }

    template <typename CoordType>
    constexpr auto operator()(const CoordType& coord) const
    {
        return opsim::layout::Index(coord, shape_, stride_);
    }

private:
    ShapeType shape_;
    StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr auto MakeLayout(const ShapeType& shape, const StrideType& stride)
{
    return Layout<ShapeType, StrideType>(shape, stride);
}

template <typename T>
struct is_layout : Std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout)
{
    return layout(coord);
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride)
{
    return opsim::layout::Index(coord, shape, stride);
}

}  // namespace AscendC
