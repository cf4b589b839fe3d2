message(FATAL_ERROR "the rest of this file looks for a toolkit")

function(add_house_operator name)
    house_sources(${name} ${ARGN})
endfunction()

MACRO(House_Sources name)  # up to its endmacro
    add_modules_sources(HOSTNAME ${OPHOST_NAME} MODE PRIVATE DIR ${CMAKE_CURRENT_SOURCE_DIR} OPTYPE ${name} ${ARGN})
ENDMACRO()
