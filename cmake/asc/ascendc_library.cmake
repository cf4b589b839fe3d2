# Libraries of kernels that plain host code launches, through aclrtlaunch_<kernel>.h.

function(ascendc_library target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "STATIC;SHARED" "" "")
    if(NOT ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "ascendc_library(${target}) names no source")
    elseif(NOT CMAKE_ASC_COMPILER_LOADED)
        message(FATAL_ERROR "ascendc_library needs the language ASC: name it in project(), or include ascendc.cmake")
    endif()
    set(kind STATIC)
    if(ARG_SHARED)
        set(kind SHARED)
    endif()
    set(work "${CMAKE_CURRENT_BINARY_DIR}/${target}_launchers")
    set(headers "${CMAKE_BINARY_DIR}/include/${target}")
    file(MAKE_DIRECTORY "${work}" "${headers}")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")

    # Each source is compiled within a generated one, which adds the functions that launch its kernels.
    set(units)
    foreach(source IN LISTS ARG_UNPARSED_ARGUMENTS)
        get_filename_component(source "${source}" ABSOLUTE)
        get_filename_component(name "${source}" NAME_WE)
        list(LENGTH units number)
        set(unit "${work}/${number}_${name}.asc")
        set(depfile)
        if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.20)
            set(depfile DEPFILE "${unit}.d")
        endif()
        add_custom_command(OUTPUT "${unit}" DEPENDS "${source}" ${depfile} VERBATIM COMMAND_EXPAND_LISTS
            COMMAND "${CMAKE_ASC_COMPILER}" "--launchers=${headers}" -x asc "${source}" -o "${unit}"
                -MF "${unit}.d" -MQ "${unit}" "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
                "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" "-I$<JOIN:${includes},;-I>")
        list(APPEND units "${unit}")
    endforeach()

    add_library(${target} ${kind} ${units})
    target_compile_options(${target} PRIVATE --in-ascendc-library)
    if(SOC_VERSION)
        target_compile_options(${target} PRIVATE "--npu-soc=${SOC_VERSION}")
    endif()
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${headers}>")
    # Not by target_link_libraries, whose two forms the project could then not choose between.
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ascendcl)
    set_target_properties(${target} PROPERTIES
        ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
    install(TARGETS ${target} LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
    install(DIRECTORY "${headers}" DESTINATION include)
endfunction()

function(ascendc_compile_definitions target)
    list(REMOVE_ITEM ARGN PRIVATE)
    target_compile_definitions(${target} PRIVATE ${ARGN})
endfunction()

function(ascendc_compile_options target)
    list(REMOVE_ITEM ARGN PRIVATE)
    target_compile_options(${target} PRIVATE ${ARGN})
endfunction()

function(ascendc_include_directories target)
    list(REMOVE_ITEM ARGN PRIVATE)
    target_include_directories(${target} PRIVATE ${ARGN})
endfunction()

function(ascendc_fatbin_library target)
    message(FATAL_ERROR "the simulator cannot load a kernel from a file, so it has no ascendc_fatbin_library")
endfunction()
