add_library(
  falx SHARED
  accessor.cpp buffer.cpp command_group.cpp context.cpp device.cpp device_info.cpp device_selector.cpp event.cpp
  exception.cpp handler.cpp host_builtins.cpp platform.cpp queue.cpp region.cpp usm.cpp)
target_link_libraries(falx PRIVATE falx_runtime)
target_include_directories(falx INTERFACE ${PROJECT_SOURCE_DIR}/include)
# Its threads outlive any dlclose.
target_link_options(falx PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
                                 LINKER:--no-undefined LINKER:-Bsymbolic-functions)
set_target_properties(
  falx PROPERTIES SOVERSION 1 CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${FALX_LIB}
                  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
