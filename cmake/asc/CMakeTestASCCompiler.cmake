# The compiler is ours, and needs no trial.
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
