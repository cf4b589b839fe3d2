message(FATAL_ERROR "examples are built against an installed package")
