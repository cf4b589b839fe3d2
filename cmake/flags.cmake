# Options that operator code and the precompiled headers must have in common.

# A call's return address names its line (sim/include/opsim/call_site.h), so no call may become a jump or share its
# instruction with another, and the line table must stay readable. kernel_flags.py has the same.
set(OPSMATH_CALL_SITES -fno-optimize-sibling-calls -fno-crossjumping -fno-tree-tail-merge -fno-ipa-icf)
set(OPSMATH_KERNEL_LINK_FLAGS -Wl,--compress-debug-sections=none)

# Each access through a pointer calls a function of sim/core/kernel_hooks.cpp, which follows frame pointers out of our
# headers. kernel_flags.py has the same.
set(OPSMATH_RAW_ACCESSES -fsanitize=kernel-address --param=asan-instrumentation-with-call-threshold=0
    --param=asan-stack=0 -fno-omit-frame-pointer)

# The code that kernels call is in the simulator, so optimising them further would only slow the build and hinder gdb.
# With statement frontiers, g++ 12 marks no line inside a template as a place to stop.
set(OPSMATH_FLAGS -std=c++17 -fPIC -pipe -fno-strict-aliasing -fno-gnu-unique -ffp-contract=off
    "-isystem${OPSMATH_TOOLKIT}/include")
set(OPSMATH_FLAGS_host ${OPSMATH_FLAGS} -O0 -g1 -fvisibility=hidden)
set(OPSMATH_FLAGS_api ${OPSMATH_FLAGS} -O0 -g1 -fvisibility-inlines-hidden "-isystem${OPSMATH_TOOLKIT}/include/aclnn")
set(OPSMATH_FLAGS_kernel ${OPSMATH_FLAGS} -Og -g -gno-statement-frontiers -fvisibility=hidden -fwhole-program -fno-plt
    ${OPSMATH_CALL_SITES} ${OPSMATH_RAW_ACCESSES} -DASCENDC_TPL_KERNEL "-isystem${OPSMATH_CHIP_HEADER}"
    "-isystem${OPSMATH_TOOLKIT}/ascendc")
list(REMOVE_DUPLICATES OPSMATH_FLAGS_kernel)

# --verify builds operators apart, with these added. The listing that scripts/opsmath/verify/coverage/ reads must name
# the target of every call and jump, and with DWARF 5 objdump 2.40 gives some lines the wrong file.
set(OPSMATH_COVERAGE -fsanitize-coverage=trace-pc,trace-cmp -DOPSMATH_COVERAGE -fplt -fno-jump-tables -gdwarf-4)
# docs/host-api.md says why UBSan's other checks are left out.
set(OPSMATH_HOST_CHECKS -DOPSMATH_HOST_CHECKS
    -fsanitize=address,signed-integer-overflow,shift,integer-divide-by-zero,bounds-strict,return)
set(OPSMATH_INSTRUMENTED_host ${OPSMATH_COVERAGE} -g1 ${OPSMATH_HOST_CHECKS})
set(OPSMATH_INSTRUMENTED_api ${OPSMATH_HOST_CHECKS})
# Global variables are padded and described only here, since g++ would write this machine's paths into a package.
set(OPSMATH_INSTRUMENTED_kernel ${OPSMATH_COVERAGE} -fsanitize=signed-integer-overflow --param=asan-globals=1)
if(OPSMATH_INSTRUMENTED)
    foreach(kind host api kernel)
        list(APPEND OPSMATH_FLAGS_${kind} ${OPSMATH_INSTRUMENTED_${kind}})
    endforeach()
endif()

# --debug builds operators apart too.
if(OPSMATH_DEBUG)
    foreach(kind host api kernel)
        list(APPEND OPSMATH_FLAGS_${kind} -O0 -g)
    endforeach()
endif()

# A kernel that starts cube cores is compiled once more for those.
set(OPSMATH_FLAGS_cube_kernel ${OPSMATH_FLAGS_kernel} -DOPSIM_CUBE_SIDE)

set(OPSMATH_WARNINGS -Wall -Wextra -Werror)
