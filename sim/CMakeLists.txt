# The simulator's runtime, under the library names of CANN. Configured by scripts/opsmath/build/simulator.py.
cmake_minimum_required(VERSION 3.25)
project(opsim CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${OPSIM_FOLDER}/toolkit/lib64")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

include_directories(. "${OPSIM_FOLDER}/toolkit/include" "${OPSIM_FOLDER}/toolkit/ascendc" "${OPSIM_FOLDER}/generated")
# Fused multiply-adds would make results depend on the host. Mapped paths keep packages byte-identical.
add_compile_options(-Wall -Wextra -fno-strict-aliasing -ffp-contract=off -fno-semantic-interposition
    -fvisibility-inlines-hidden "-ffile-prefix-map=${CMAKE_SOURCE_DIR}=sim" "-ffile-prefix-map=${OPSIM_FOLDER}=sim")
# Lets the loops marked `omp simd` become vector code. No result changes, and OpenMP is not linked.
add_compile_options(-fopenmp-simd -fno-math-errno -fno-trapping-math)
add_link_options(-Wl,--no-undefined -Wl,-z,nodelete -pthread)
# Only for the project's own checks: a warning that a newer compiler invents must not stop a user.
set(CMAKE_COMPILE_WARNING_AS_ERROR ${OPSIM_WERROR})
if(OPSIM_SANITIZERS)
    add_compile_options(-g1 -fsanitize=${OPSIM_SANITIZERS} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${OPSIM_SANITIZERS})
endif()

# Only what runs once per instruction is worth the optimiser's time.
function(opsim_library name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "OPTIMISE" "FOLDERS;LINKS")
    if(OPSIM_SANITIZERS)
        set(ARG_OPTIMISE -O0)
    endif()
    list(TRANSFORM ARG_FOLDERS APPEND "/*.cpp")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
    if(sources)
        add_library(${name} SHARED ${sources})
        target_compile_options(${name} PRIVATE ${ARG_OPTIMISE})
        target_link_libraries(${name} PRIVATE ${ARG_LINKS} ${CMAKE_DL_LIBS})
    endif()
endfunction()

opsim_library(opsim FOLDERS instructions trace OPTIMISE -O2)
set_source_files_properties(instructions/float_loops.cpp PROPERTIES COMPILE_OPTIONS -funroll-loops)
# From which gdb's printers learn the layout of a core.
set_source_files_properties(trace/debugger_view.cpp PROPERTIES COMPILE_OPTIONS "-g;-gno-record-gcc-switches")
file(GLOB shape_sources instructions/shapes/*.cpp)
set_source_files_properties(${shape_sources} PROPERTIES UNITY_GROUP shapes)
file(GLOB trace_sources trace/*.cpp)
list(FILTER trace_sources EXCLUDE REGEX "/(coverage|debugger_view|rehearsal).cpp$")
set_source_files_properties(${trace_sources} PROPERTIES UNITY_GROUP trace)
# Calls within the library need not go through its table of exported functions.
target_link_options(opsim PRIVATE -Wl,-Bsymbolic-functions)

# Unlike the instructions, the core and the checks reinterpret no memory, and are faster for not allowing for it.
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
file(GLOB check_sources CONFIGURE_DEPENDS checks/*.cpp)
add_library(opsim_core OBJECT ${core_sources} ${check_sources})
target_compile_options(opsim_core PRIVATE $<TARGET_PROPERTY:opsim,COMPILE_OPTIONS> -fPIC -fstrict-aliasing)
target_link_libraries(opsim PRIVATE opsim_core)
list(FILTER core_sources EXCLUDE REGEX "/current_core.cpp$")
set_source_files_properties(${core_sources} PROPERTIES UNITY_GROUP core)
set_target_properties(opsim opsim_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# Every call of a kernel asks for the core of its thread, and under --verify every block for its predecessor. Other hosts
# have this cheap form of access by default.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set_source_files_properties(core/current_core.cpp trace/coverage.cpp PROPERTIES COMPILE_OPTIONS -mtls-dialect=gnu2)
endif()

# Built only for those who ask for that chip.
opsim_library(opsim_ascend950 FOLDERS ascend950 LINKS opsim OPTIMISE -O2)
set_target_properties(opsim_ascend950 PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder basic_api high_level reg simt)
    file(GLOB sources ascend950/${folder}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ascend950_${folder})
endforeach()
target_link_options(opsim_ascend950 PRIVATE -Wl,-Bsymbolic-functions)

# Built only for those whose kernels use the cube unit.
opsim_library(opsim_cube FOLDERS cube LINKS opsim OPTIMISE -O2)
set_target_properties(opsim_cube PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources opsim_cube SOURCES)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "^.*/cube/([^/.]*).*" "cube_\\1" group "${source}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()
target_link_options(opsim_cube PRIVATE -Wl,-Bsymbolic-functions)

opsim_library(ascendcl FOLDERS acl LINKS opsim OPTIMISE -O1)
opsim_library(register FOLDERS host LINKS opsim ascendcl OPTIMISE -O0)
opsim_library(nnopbase FOLDERS opdev LINKS opsim ascendcl register OPTIMISE -O0)
opsim_library(opapi FOLDERS builtins LINKS opsim ascendcl register nnopbase OPTIMISE -O0)
# The loops that copy elements. A source with options of its own stays out of the unity build.
if(NOT OPSIM_SANITIZERS)
    set_source_files_properties(builtins/arrays.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
set_target_properties(nnopbase opapi PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
opsim_library(graph FOLDERS graph LINKS opsim ascendcl register OPTIMISE -O0)
# Nearly all their compile time goes into standard headers, so one unit is several times faster.
set_target_properties(ascendcl register graph PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Programs link all four of GE's libraries. Ours have everything in libgraph.
file(CONFIGURE OUTPUT "${OPSIM_FOLDER}/generated/empty.cpp" CONTENT "\n")
foreach(name graph_base ge_compiler ge_runner)
    add_library(${name} SHARED "${OPSIM_FOLDER}/generated/empty.cpp")
    target_link_libraries(${name} PRIVATE -Wl,--no-as-needed graph)
endforeach()
