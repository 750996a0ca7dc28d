# The tools link these objects too, as they use the runtime beneath the API.
add_library(
  falx_api OBJECT
  accessor.cpp buffer.cpp buffer_mutex.cpp
  command_group.cpp context.cpp device.cpp device_info.cpp device_selector.cpp event.cpp
  exception.cpp handler.cpp host_builtins.cpp image.cpp
  interop.cpp
  kernel.cpp
  kernel_bundle.cpp
  kernel_command.cpp
  opencl/images.cpp opencl/kernels.cpp opencl/memory.cpp opencl/objects.cpp opencl/tasks.cpp
  platform.cpp queue.cpp region.cpp stream.cpp
  sub_devices.cpp usm.cpp)
target_link_libraries(falx_api PUBLIC falx_runtime)
set_target_properties(falx_api PROPERTIES CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN ON)

add_library(falx SHARED)
target_link_libraries(falx PRIVATE falx_api)
target_include_directories(falx INTERFACE ${PROJECT_SOURCE_DIR}/include)
# Its threads outlive any dlclose.
target_link_options(falx PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
                                 LINKER:--no-undefined LINKER:-Bsymbolic-functions)
set_target_properties(falx PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${FALX_LIB}
                                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
