# What is compiled once for all operators: a header for each kind of code, the fixed steps of the aclnn wrapper, and
# the initialiser of libcust_opapi.so.
cmake_minimum_required(VERSION 3.25)
project(precompiled CXX)
include(../flags.cmake)

function(compile source output)
    add_custom_command(OUTPUT ${output} DEPENDS "${source}" DEPFILE ${output}.d VERBATIM
        COMMAND "${CMAKE_CXX_COMPILER}" ${ARGN} "-ffile-prefix-map=${CMAKE_BINARY_DIR}=precompiled"
            "-ffile-prefix-map=${CMAKE_SOURCE_DIR}=cmake/precompiled" "-ffile-prefix-map=${OPSMATH_TOOLKIT}=simulator"
            -MD -MF ${output}.d -c "${source}" -o ${output})
    add_custom_target(make_${output} ALL DEPENDS ${output})
endfunction()

foreach(kind host api kernel)
    configure_file(${kind}.h . COPYONLY)
    compile("${CMAKE_BINARY_DIR}/${kind}.h" ${kind}.h.gch ${OPSMATH_FLAGS_${kind}} -x c++-header)
endforeach()
# Only when a kernel first needs it.
configure_file(kernel.h cube_kernel.h COPYONLY)
compile("${CMAKE_BINARY_DIR}/cube_kernel.h" cube_kernel.h.gch ${OPSMATH_FLAGS_cube_kernel} -x c++-header)
set_target_properties(make_cube_kernel.h.gch PROPERTIES EXCLUDE_FROM_ALL ON)
compile("${CMAKE_SOURCE_DIR}/add_package.cpp" add_package.o ${OPSMATH_FLAGS} ${OPSMATH_WARNINGS})

cmake_path(SET wrapper NORMALIZE "${CMAKE_SOURCE_DIR}/../../common/inc/wrapper")
compile("${CMAKE_SOURCE_DIR}/wrapper_steps.cpp" wrapper_steps.o ${OPSMATH_FLAGS_api} ${OPSMATH_WARNINGS} "-I${wrapper}"
    "-include${CMAKE_BINARY_DIR}/api.h" "-ffile-prefix-map=${wrapper}=build/generated/api")
add_custom_command(OUTPUT wrapper_steps.o APPEND DEPENDS api.h.gch)
