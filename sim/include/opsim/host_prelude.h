// Precompiled and put before every operator host source. CANN's headers bring these standard headers along, and many
// operators rely on that.
#ifndef OPSIM_HOST_PRELUDE_H
#define OPSIM_HOST_PRELUDE_H

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "graph/tensor.h"
#include "register/op_def.h"
#include "securec.h"

namespace AscendC {
}  // namespace AscendC

#endif
