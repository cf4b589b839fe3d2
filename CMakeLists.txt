# Compiles one operator for the simulator. Each operator is configured in a build folder of its own, so that one with
# a broken CMakeLists.txt cannot stop the others, and choosing other operators recompiles nothing.
cmake_minimum_required(VERSION 3.25)
if(NOT OPSMATH_OPERATOR)
    message(FATAL_ERROR "This project is configured by opsmath. Run: bash build.sh")
endif()
project(opsmath CXX)

include(cmake/flags.cmake)
include(cmake/operator_functions.cmake)
include(cmake/sim.cmake)
