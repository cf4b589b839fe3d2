# An operator's targets on the simulator. scripts/opsmath/build/operator.py builds `host`, asks it for the OpDef,
# writes OPSMATH_GENERATED from the answer, and builds the rest.

# Rewritten whenever a file comes or goes, which is when the globs must run again.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${OPSMATH_WORK}/files.txt")
set(generated "${OPSMATH_WORK}/generated")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_SHARED_MODULE_PREFIX "")
set(CMAKE_CXX_COMPILER_LAUNCHER "")  # a cache that rewrites paths would defeat the mapping below

# No path of this machine reaches a package or a report. Of two that match, the later wins.
set(paths "")
if(NOT OPSMATH_REPOSITORY STREQUAL "/")
    list(APPEND paths "${OPSMATH_REPOSITORY}/=")
endif()
list(APPEND paths "${PROJECT_SOURCE_DIR}/common=common" "${OPSMATH_OPERATOR}=${OPSMATH_NAME}" "${OPSMATH_WORK}=build"
    "${OPSMATH_WORK}/aliases/=" "${OPSMATH_PRECOMPILED}=precompiled" "${OPSMATH_TOOLKIT}=simulator")
list(TRANSFORM paths PREPEND -ffile-prefix-map=)

# A header of the repository wins over the simulator's of that name. The shared schedules are this project's, and an
# exported operator must do without them, even when it lies inside this checkout.
include("${generated}/places.cmake")
set(schedules "")
list(REMOVE_ITEM include_roots "${PROJECT_SOURCE_DIR}/common/inc")
if(NOT OPSMATH_EXPORTED)
    set(schedules "-I${PROJECT_SOURCE_DIR}/common/inc")
endif()
list(APPEND paths "-ffile-prefix-map=${flattened}=build/kernels")
set(fallbacks "${OPSMATH_WORK}/aliases" ${also_searched}
    "${flattened}/.own" "${flattened}/.own/arch")  # from which ../<op>/ is that operator's kernel
list(TRANSFORM fallbacks PREPEND -idirafter)
list(TRANSFORM own_folders PREPEND -iquote)
list(TRANSFORM templates PREPEND -I)
list(FIND include_roots "${OPSMATH_REPOSITORY}/common/stub/op_api" stubs)
if(stubs GREATER -1)
    list(INSERT include_roots ${stubs} "${OPSMATH_TOOLKIT}/include/opsim/before_stubs")
endif()
if(IS_DIRECTORY "${OPSMATH_REPOSITORY}/common")
    list(TRANSFORM include_roots PREPEND -I)
else()  # it is just a folder, whose files must not hide the system's headers
    list(TRANSFORM include_roots PREPEND -iquote)
endif()
set(includes "-iquote${OPSMATH_TOOLKIT}/include/opsim/first" ${own_folders} ${schedules} ${include_roots} ${templates}
    ${fallbacks})

# Other people's warnings are not ours to show. The device's compiler accepts more than g++ does, but the toolkit
# gives host code to a plain g++.
if(OPSMATH_STRICT)
    set(warnings ${OPSMATH_WARNINGS})
    set(leniency -Wno-narrowing)
else()
    set(warnings -w)
    set(leniency -fpermissive -Wno-narrowing)
endif()

if(OPSMATH_INSTRUMENTED AND NOT OPSMATH_LIBASAN)  # where it cannot start
    list(APPEND OPSMATH_FLAGS_host -fno-sanitize=address)
    list(APPEND OPSMATH_FLAGS_api -fno-sanitize=address)
endif()

function(opsmath_compile_as kind target)
    target_compile_options(${target} PRIVATE "-include${OPSMATH_PRECOMPILED}/${kind}.h" ${OPSMATH_FLAGS_${kind}}
        ${includes} ${paths} -gno-record-gcc-switches -fmax-errors=4 -ftemplate-backtrace-limit=4 ${ARGN})
    set_property(GLOBAL APPEND PROPERTY opsmath_targets_${kind} ${target})
endfunction()

function(opsmath_objects kind target)
    add_library(${target} OBJECT "${OPSMATH_WORK}/files.txt")  # a target needs one source, of any kind
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    opsmath_compile_as(${kind} ${target} ${ARGN})
endfunction()

opsmath_objects(host ophost_math_opdef_obj ${warnings})
opsmath_objects(host ophost_math_infer_obj ${warnings})
opsmath_objects(host ophost_math_tiling_obj ${warnings})
opsmath_objects(host graph_plugin_math_obj ${warnings})
opsmath_objects(api ophost_math_opapi_obj ${warnings} "-iquote${generated}/api")
block()
    set(includes ${schedules})  # what is generated is written for the simulator's headers
    opsmath_objects(api generated_api ${OPSMATH_WARNINGS} "-iquote${generated}/api")
endblock()
foreach(target ophost_math_tiling_obj ophost_math_opapi_obj)  # as ops-nn's build against a toolkit does
    target_compile_definitions(${target} PRIVATE NN_ENABLE_DLOPEN_LEGACY)
endforeach()
opsmath_add_operator()
if(NOT OPSMATH_SOC STREQUAL "ascend950")
    opsmath_set_later_tiling_aside()
endif()

# Upstream links these three apart, so an operator may give one source to several. Here they share a library.
set(earlier "")
foreach(target ophost_math_opdef_obj ophost_math_infer_obj ophost_math_tiling_obj)
    get_target_property(sources ${target} SOURCES)
    list(REMOVE_ITEM sources ${earlier})
    set_property(TARGET ${target} PROPERTY SOURCES ${sources})
    list(FILTER sources INCLUDE REGEX "\\.c(c|pp)$")
    list(APPEND earlier ${sources})
endforeach()

set(host_objects
    $<TARGET_OBJECTS:ophost_math_opdef_obj> $<TARGET_OBJECTS:ophost_math_infer_obj>
    $<TARGET_OBJECTS:ophost_math_tiling_obj>)
add_custom_target(host)
add_dependencies(host ophost_math_opdef_obj ophost_math_infer_obj ophost_math_tiling_obj)
if(EXISTS "${generated}/host/listed_rows.cpp")
    opsmath_objects(host listed_rows ${warnings})
    target_sources(listed_rows PRIVATE "${generated}/host/listed_rows.cpp")
    add_dependencies(host listed_rows)
    list(APPEND host_objects $<TARGET_OBJECTS:listed_rows>)
endif()

# The generated sources are so short that starting the compiler for each would take longer than compiling them.
opsmath_glob(sources "${generated}" api/*.cpp)
if(sources)
    list(TRANSFORM sources REPLACE "^.*/(.*)" "#include \"\\1\"\n")
    string(CONCAT text ${sources})
    file(CONFIGURE OUTPUT wrapper.cpp CONTENT "@text@" @ONLY)
    target_sources(generated_api PRIVATE "${CMAKE_BINARY_DIR}/wrapper.cpp")
endif()
set(steps "")
if(EXISTS "${generated}/api/opsmath_steps.h" AND NOT -fno-sanitize=address IN_LIST OPSMATH_FLAGS_api)
    set(steps "${OPSMATH_PRECOMPILED}/wrapper_steps.o")
    target_compile_definitions(generated_api PRIVATE OPSMATH_STEPS_ARE_LINKED)
endif()

get_property(kernel_options GLOBAL PROPERTY opsmath_kernel_options)
# The toolkit's build tells a kernel its modes.
get_property(impl_mode GLOBAL PROPERTY opsmath_impl_mode)
if(impl_mode MATCHES "^high_precision")
    list(PREPEND kernel_options -DHIGH_PRECISION=1 -DDETERMINISTIC_MODE=0)
else()
    list(PREPEND kernel_options -DHIGH_PERFORMANCE=1 -DDETERMINISTIC_MODE=0)
endif()
set(libraries opsim ${OPSMATH_SOC_LIBRARY})
list(TRANSFORM libraries PREPEND -l)
function(opsmath_kernel_library target)
    add_library(${target} MODULE EXCLUDE_FROM_ALL ${ARGN})
    opsmath_compile_as(kernel ${target} ${warnings} ${leniency} ${kernel_options} ${ub_variables})
    target_link_libraries(${target} PRIVATE ${libraries})
    target_link_directories(${target} PRIVATE "${OPSMATH_TOOLKIT}/lib64")
    target_link_options(${target} PRIVATE -Wl,-Bsymbolic -Wl,--no-undefined ${OPSMATH_KERNEL_LINK_FLAGS})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX DEFINE_SYMBOL ""
        INSTALL_RPATH "$ORIGIN/../../../../../../simulator/lib64")
endfunction()

set(dump -fdump-tree-ssa-lineno-asmname)  # for scripts/opsmath/build/device_subset.py
opsmath_glob(variants "${generated}" kernel/*/main.cpp)
foreach(main IN LISTS variants)
    cmake_path(GET main PARENT_PATH folder)
    cmake_path(GET folder FILENAME variant)
    opsmath_glob(sources "${folder}" *.cpp)
    opsmath_glob(cube_sources "${folder}" cube_*.cpp)
    set(vector_sources ${sources})
    list(FILTER vector_sources EXCLUDE REGEX "/cube_[^/]*$")
    opsmath_kernel_library(kernel_${variant} ${vector_sources})
    if(cube_sources)
        add_library(cube_${variant} OBJECT EXCLUDE_FROM_ALL ${cube_sources})
        opsmath_compile_as(cube_kernel cube_${variant} ${warnings} ${leniency} ${kernel_options})
        target_link_libraries(kernel_${variant} PRIVATE cube_${variant})
    endif()
    if(EXISTS "${generated}/kernel/needs_cube.h")
        target_link_libraries(kernel_${variant} PRIVATE -Wl,--as-needed -lopsim_cube)
    endif()
    foreach(source IN LISTS sources)
        cmake_path(GET source FILENAME name)
        set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS "${dump}=kernel_${variant}.${name}.ssa")
    endforeach()
endforeach()

# Never built: a variant that is compiled on demand, without CMake, takes its options from this one.
opsmath_kernel_library(on_demand)
target_sources(on_demand PRIVATE "${OPSMATH_WORK}/files.txt")
opsmath_note(kernel_library_flags $<TARGET_PROPERTY:on_demand,COMPILE_OPTIONS> $<TARGET_PROPERTY:on_demand,LINK_OPTIONS>
    ${dump} -shared "-L${OPSMATH_TOOLKIT}/lib64" ${libraries})

# g++ leaves what a precompiled header holds out of its lists of dependencies.
foreach(kind host api kernel cube_kernel)
    get_property(targets GLOBAL PROPERTY opsmath_targets_${kind})
    foreach(target IN LISTS targets)
        get_target_property(sources ${target} SOURCES)
        set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${OPSMATH_PRECOMPILED}/${kind}.h.gch")
    endforeach()
endforeach()

# The fields of Manifest in scripts/opsmath/build/project.py.
opsmath_note(definition_objects $<TARGET_OBJECTS:ophost_math_opdef_obj>)
opsmath_note(host_objects ${host_objects})
opsmath_note(api_objects $<TARGET_OBJECTS:ophost_math_opapi_obj> $<TARGET_OBJECTS:generated_api> ${steps})
opsmath_note(graph_objects $<TARGET_OBJECTS:graph_plugin_math_obj>)
opsmath_note(kernel_flags ${OPSMATH_FLAGS_kernel} ${includes} ${kernel_options})
set(kinds host api)
set(targets ophost_math_tiling_obj ophost_math_opapi_obj)
foreach(kind target IN ZIP_LISTS kinds targets)
    opsmath_note(${kind}_flags $<TARGET_PROPERTY:${target},COMPILE_OPTIONS>
        $<LIST:TRANSFORM,$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,PREPEND,-D>
        $<LIST:TRANSFORM,$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,PREPEND,-I>)
endforeach()
set(kinds definition infer tiling api graph)
set(targets ophost_math_opdef_obj ophost_math_infer_obj ophost_math_tiling_obj ophost_math_opapi_obj graph_plugin_math_obj)
foreach(kind target IN ZIP_LISTS kinds targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.c(c|pp)$")
    opsmath_note(${kind}_sources ${sources})
    foreach(source IN LISTS sources)  # a glob may reach into another folder, which files.txt does not list
        cmake_path(IS_PREFIX OPSMATH_OPERATOR "${source}" NORMALIZE own)
        cmake_path(GET source PARENT_PATH folder)
        if(NOT own AND IS_DIRECTORY "${folder}")
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}")
        endif()
    endforeach()
endforeach()
set(manifest "")
foreach(key aclnn_types dependencies api_headers kernel_sources manual_sync kernel_options kernel_flags kernel_library_flags
        host_flags api_flags definition_sources infer_sources tiling_sources optional_tiling later_chips api_sources
        graph_sources definition_objects host_objects api_objects graph_objects)
    get_property(values GLOBAL PROPERTY opsmath_${key})
    string(APPEND manifest "${key}=${values}\n")
endforeach()
file(GENERATE OUTPUT manifest.txt CONTENT "${manifest}")
