# Adds every subfolder, as many operators do.
file(GLOB children RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/*)
foreach(child ${children})
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${child}/CMakeLists.txt")
        add_subdirectory(${child})
    endif()
endforeach()
add_kernel_sources(KERNEL_SRC missing.cpp COMPUTE_UNITS ascend950)
add_kernel_sources(KERNEL_SRC arch22/entry.cpp COMPUTE_UNITS ascend910b AUTO_SYNC false IMPL_MODE high_precision
    OPTIONS -DFROM_KERNEL_OPTIONS=5 --cce-only)
