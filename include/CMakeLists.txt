# The public headers, copied so that the build tree can be moved.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.hpp)
foreach(header IN LISTS headers)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${header}
    DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${header}
    COMMENT "")
  list(APPEND copies ${CMAKE_CURRENT_BINARY_DIR}/${header})
endforeach()
add_custom_target(falx_headers ALL DEPENDS ${copies})
