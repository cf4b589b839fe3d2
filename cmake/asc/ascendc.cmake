# What older projects include in place of find_package(ASC), after their project().
include("${CMAKE_CURRENT_LIST_DIR}/asc-config.cmake")
enable_language(ASC)

if(NOT TARGET host_intf_pub)
    add_library(host_intf_pub INTERFACE)
    target_link_libraries(host_intf_pub INTERFACE ascendcl)
endif()
