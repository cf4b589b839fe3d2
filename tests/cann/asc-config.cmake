# A test double of the toolkit's CMake package. It writes each call to calls.txt in ASCEND_HOME_PATH, and installs a
# tree of the toolkit's shape. With DOUBLE_DEVICE set to a simulator package, it compiles the host code too, and
# installs that package's op_impl/, so that the result runs.
set(home "$ENV{ASCEND_HOME_PATH}")
set(ASCEND_AUTOGEN_PATH "${CMAKE_BINARY_DIR}/autogen")
set(CMAKE_CXX_FLAGS_RELEASE "")

function(record)
    file(APPEND "${home}/calls.txt" "${ARGN}\n")
endfunction()

record(find_package "${ASCEND_COMPUTE_UNIT}" "${CMAKE_GENERATOR}")
foreach(library ops_base unified_dlog error_manager)
    add_library(${library} INTERFACE)
endforeach()

macro(npu_op_package name)
    record(package ${ARGV})
    set(tree packages/vendors/${name})
    set(tbe ${tree}/op_impl/ai_core/tbe)
    add_custom_target(binary)
endmacro()

function(npu_op_code_gen)
    record(code_gen ${ARGV})
    file(COPY "${home}/inner/" DESTINATION "${ASCEND_AUTOGEN_PATH}")
    file(WRITE "${ASCEND_AUTOGEN_PATH}/op_proto.cc" "")
endfunction()

function(npu_op_library name kind)
    record(library ${ARGV})
    add_library(${name} SHARED EXCLUDE_FROM_ALL ${ARGN})
    target_include_directories(${name} PRIVATE "${home}/include")
    target_compile_options(${name} PRIVATE -fvisibility=hidden)
    target_link_libraries(${name} PRIVATE "${home}/lib64/libnnopbase.so")
    if(DEFINED ENV{DOUBLE_DEVICE})
        set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL OFF)
    endif()
    if(kind STREQUAL ACLNN AND DEFINED ENV{DOUBLE_DEVICE})
        install(TARGETS ${name} DESTINATION ${tree}/op_api/lib)
    elseif(kind STREQUAL ACLNN)
        install(FILES "${home}/compiler/version.info" DESTINATION ${tree}/op_api/lib RENAME libcust_opapi.so)
    elseif(kind STREQUAL TILING AND DEFINED ENV{DOUBLE_DEVICE})
        install(DIRECTORY "$ENV{DOUBLE_DEVICE}/op_impl" DESTINATION ${tree})
        file(CREATE_LINK lib/linux/${CMAKE_SYSTEM_PROCESSOR}/libcust_opmaster_rt2.0.so
            "${CMAKE_BINARY_DIR}/liboptiling.so" SYMBOLIC)
        install(FILES "${CMAKE_BINARY_DIR}/liboptiling.so" DESTINATION ${tbe}/op_tiling)
    endif()
endfunction()

function(npu_op_kernel_sources name)
    record(kernel_sources ${ARGV})
    cmake_parse_arguments(ARG "" "OP_TYPE;KERNEL_DIR;KERNEL_FILE" "" ${ARGN})
    set_property(GLOBAL APPEND PROPERTY kernels "${ARG_OP_TYPE}|${ARG_KERNEL_DIR}|${ARG_KERNEL_FILE}")
endfunction()

function(npu_op_kernel_options)
    record(kernel_options ${ARGV})
endfunction()

# A kernel's "binary" is its preprocessed text, made from a copy of KERNEL_DIR alone.
function(npu_op_kernel_library name)
    record(kernel_library ${ARGV})
    cmake_parse_arguments(ARG "" "SRC_BASE;TILING_LIBRARY" "" ${ARGN})
    get_property(kernels GLOBAL PROPERTY kernels)
    foreach(kernel IN LISTS kernels)
        string(REPLACE "|" ";" kernel "${kernel}")
        list(POP_FRONT kernel type folder source)
        file(COPY "${ARG_SRC_BASE}/${folder}/" DESTINATION "${CMAKE_BINARY_DIR}/dynamic/${type}")
        add_custom_target(${type} COMMAND "${CMAKE_CXX_COMPILER}" -E -P -nostdinc "-I${home}/kernel_include"
            dynamic/${type}/${source} -o ${type}.o)
        add_dependencies(binary ${type})
        install(FILES "${CMAKE_BINARY_DIR}/${type}.o" DESTINATION ${tbe}/kernel/${ASCEND_COMPUTE_UNIT}/${type})
    endforeach()
endfunction()

function(npu_op_package_add)
    record(package_add ${ARGV})
endfunction()
