// Precedes every aclnn source.
#define OP_LOG_LIBOPAPI_ONLY
#include "opsim/host_checks.h"
// CANN's opdev headers bring these along, and operators rely on that.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <mutex>
#include <numeric>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"
#include "opdev/op_log.h"
#include "securec.h"
