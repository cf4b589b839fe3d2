# Compiles one operator for the simulator. Each operator is configured in a build folder of its own, so that one with
# a broken CMakeLists.txt cannot stop the others, and choosing other operators recompiles nothing.
cmake_minimum_required(VERSION 4.2)
if(NOT OPSMATH_OPERATOR)
    message(FATAL_ERROR "This project is configured by opsmath. Run: bash build.sh")
endif()
# Otherwise an object is named after its source's whole path, and if that holds $ or (, Ninja silently loses the
# object's header dependencies.
set(CMAKE_INTERMEDIATE_DIR_STRATEGY SHORT CACHE STRING "" FORCE)
project(opsmath CXX)

include(cmake/flags.cmake)
include(cmake/operator_functions.cmake)
include(cmake/repository.cmake)
include(cmake/sim.cmake)
