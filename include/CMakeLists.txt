# The public headers, copied so that the build tree can be moved.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.hpp *.h)
list(TRANSFORM headers PREPEND ${CMAKE_CURRENT_BINARY_DIR}/ OUTPUT_VARIABLE copies)
list(TRANSFORM headers PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(script ${PROJECT_SOURCE_DIR}/cmake/copy_headers.cmake)
add_custom_command(
  OUTPUT ${copies} sycl/detail/hide_macros.hpp sycl/detail/restore_macros.hpp
         oneapi/mkl/detail/hide_macros.hpp oneapi/mkl/detail/restore_macros.hpp
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DFROM=${CMAKE_CURRENT_SOURCE_DIR}
          -DTO=${CMAKE_CURRENT_BINARY_DIR} -P ${script}
  DEPENDS ${headers} ${script} aliases.txt sycl/info/aspects.def
  COMMENT "Copying the headers")
add_custom_target(falx_headers ALL DEPENDS ${copies})
