"""How g++ compiles kernels outside CMake. cmake/flags.cmake has the same options, and says why."""

KERNEL_FLAGS = (
    *("-fPIC", "-fno-plt", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-gnu-unique", "-Wno-narrowing"),
    *("-fno-optimize-sibling-calls", "-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf"),
)
RAW_ACCESSES = (
    "-fsanitize=kernel-address",
    "-fsanitize-recover=kernel-address",
    "--param=asan-instrumentation-with-call-threshold=0",
    "--param=asan-globals=1",
    "--param=asan-stack=0",
    "-fno-omit-frame-pointer",
)
CUBE_SIDE = "-DOPSIM_CUBE_SIDE"
READABLE_LINES = "-Wl,--compress-debug-sections=none"
