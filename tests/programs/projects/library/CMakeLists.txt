cmake_minimum_required(VERSION 3.16)
project(library)
set(SOC_VERSION Ascend910B1 CACHE STRING "")
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

ascendc_library(scaling SHARED scale.cpp)
ascendc_compile_definitions(scaling PRIVATE HAVE_WORKSPACE -DHAVE_TILING)
ascendc_include_directories(scaling PRIVATE include)
ascendc_library(racing STATIC race.cpp)
ascendc_compile_options(racing PRIVATE --cce-auto-sync=off -forward-options-to-host-compiler -gdwarf-4)

add_executable(demo main.cpp)
target_include_directories(demo PRIVATE include ../../sources)
target_link_libraries(demo PRIVATE host_intf_pub scaling racing)
