// Work along axes. A lane holds the elements that share their place on all other axes.
#pragma once

#include "builtins/table.h"

namespace opsim::builtins {

// `compute` is given one lane of each source, and leaves one lane of each result. The sources have one shape.
// A lane of the results has one element.
Job Reducing(const Views& sources, const Dims& axes, bool keepAxes, std::vector<op::DataType> dtypes, Compute compute);
// A lane of the results has `length` elements.
Job Scanning(const View& source, int64_t axis, int64_t length, std::vector<op::DataType> dtypes, Compute compute);

int64_t LengthAlong(const View& view, int64_t axis);
// Every axis, if none is named.
Dims AxesOrAll(Dims axes, const View& view);

// These wrap if the operands are integers.
Value Plus(Value x, Value y, bool integers);
Value Times(Value x, Value y, bool integers);

// Whether x comes after y in ascending order, in which NaN is last.
inline bool Exceeds(Value x, Value y) { return x > y || (x != x && y == y); }
// Whether x replaces y in the search for a maximum or a minimum, which the first NaN wins.
inline bool Beats(Value x, Value y, bool maximum) { return maximum ? Exceeds(x, y) : Exceeds(-x, -y); }

}  // namespace opsim::builtins
