// The core under the built-in operators: strided views, as NumPy has them, and the values of their elements.
#pragma once

#include "aclnn_kernels/common/op_error_check.h"
#include "opdev/view.h"

// The text follows the operator's name in the message.
#define OPSIM_EXPECT(condition, ...) OP_CHECK(condition, , opsim::builtins::Refuse(__VA_ARGS__))

namespace opsim::builtins {

using opdev::View;
using Views = std::vector<View>;
using Dims = op::ShapeVector;

// Holds every integer of 64 bits, and every double, exactly.
using Value = long double;
using Values = std::vector<Value>;
static_assert(std::numeric_limits<Value>::digits >= 64);

// Throws std::invalid_argument.
[[noreturn]] void Refuse(const char* format, ...) __attribute__((format(printf, 1, 2)));

inline Dims DimsOf(const View& view) { return op::ToShapeVector(view.shape); }
inline int64_t RankOf(const View& view) { return view.shape.GetDimNum(); }
op::Shape ShapeOf(const Dims& dims);
int64_t Product(const Dims& dims, size_t begin = 0, size_t end = op::MAX_DIM_NUM);
Dims Broadcast(const Views& views);

// Negative axes count from the end. A scalar has one axis.
int64_t AxisAmong(int64_t axis, int64_t rank);
// One bit for each axis named.
uint64_t MarkAxes(const Dims& axes, int64_t rank);

View Restrided(View view, const Dims& dims, const Dims& strides);
View Stretched(const View& view, const Dims& dims);
View Permuted(const View& view, const Dims& order);
View Narrowed(View view, int64_t axis, int64_t start, int64_t count, int64_t step = 1);
// With an axis of length 1 at that place.
View Widened(const View& view, int64_t axis);
// A scalar on the host.
View Constant(op::DataType dtype, double value);

bool IsInteger(op::DataType dtype);  // bool too
// As 64-bit arithmetic leaves it. A narrower dtype wraps further when it is stored.
inline Value Wrapped(unsigned __int128 integer) { return static_cast<int64_t>(integer); }

// `from`, `to` and `first` are the addresses of the views' first elements. Values are in row-major order.
void CopyElements(const View& source, const uint8_t* from, const View& destination, uint8_t* to);
Values Load(const View& view, const uint8_t* first);
void Store(const Values& values, const View& view, uint8_t* first);

}  // namespace opsim::builtins
