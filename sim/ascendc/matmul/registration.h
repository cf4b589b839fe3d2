// Matmul: REGIST_MATMUL_OBJ.
#pragma once

#include "matmul/object.h"

namespace opsim::mm {

inline void Enrol(Roster&) {}

template <class... Types, typename Tiling = const void*, typename... Others>
void Enrol(Roster& roster, Methods<Types...>& object, const Tiling& tiling = nullptr, Others&... others)
{
    static_assert(std::is_convertible_v<Tiling, const void*>,
                  "REGIST_MATMUL_OBJ needs a pointer to a tiling after each object");
    roster.handles[roster.count] = &object.handle;
    roster.tilings[roster.count++] = tiling;
    Enrol(roster, others...);
}

// The arguments are objects, each followed by a pointer to its tiling. One that is alone needs none.
template <typename... Arguments>
Roster RosterOf(AscendC::TPipe* /*pipe*/, Arguments&&... arguments)
{
    static_assert(sizeof...(arguments) <= 2 * kMostObjects, "REGIST_MATMUL_OBJ takes at most 4 objects");
    static_assert(sizeof...(arguments) == 1 || sizeof...(arguments) % 2 == 0,
                  "REGIST_MATMUL_OBJ needs a tiling after each of several objects");
    Roster roster = {};
    Enrol(roster, arguments...);
    return roster;
}

#if defined(ASCENDC_CUBE_ONLY) && defined(OPSIM_CUBE_SIDE)

OPSIM_API inline void RegisterOnCube(const Roster& roster) { InitAll(roster, OPSIM_CALLER); }

#define REGIST_MATMUL_OBJ(tpipe, workspace, ...) \
    (static_cast<void>(workspace), ::opsim::mm::RegisterOnCube(::opsim::mm::RosterOf(tpipe, __VA_ARGS__)))

#elif defined(ASCENDC_CUBE_ONLY)

// A vector core has no part in it.
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...) \
    return static_cast<void>(workspace), static_cast<void>(::opsim::mm::RosterOf(tpipe, __VA_ARGS__))

#elif defined(OPSIM_CUBE_SIDE)

OPSIM_API inline bool RegisterServer(const Roster& roster, const void*) { return Serve(roster, OPSIM_CALLER); }

#define REGIST_MATMUL_OBJ(tpipe, workspace, ...)                                             \
    if (::opsim::mm::RegisterServer(::opsim::mm::RosterOf(tpipe, __VA_ARGS__), workspace)) { \
        return;                                                                              \
    }                                                                                        \
    static_cast<void>(0)

#else

// The cube core serves a vector core for as long as this lives.
class Connection {
public:
    OPSIM_API Connection(const Roster& roster, const void* workspace) : at_(OPSIM_CALLER)
    {
        Connect(roster, workspace, at_);
    }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { Disconnect(at_); }

private:
    CallSite at_;
};

#define REGIST_MATMUL_OBJ(tpipe, workspace, ...) \
    const ::opsim::mm::Connection opsimConnection(::opsim::mm::RosterOf(tpipe, __VA_ARGS__), workspace)

#endif

}  // namespace opsim::mm

#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
