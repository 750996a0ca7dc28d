# falx_add_sycl_program(NAME SOURCES...) builds a program with kernels inside this build, with the flags that
# falx++ adds. Unlike a call of falx++, it gives clang-tidy and editors a compile command.
function(falx_add_sycl_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE falx)
  target_compile_options(${name} PRIVATE -fplugin=$<TARGET_FILE:falx_plugin>
                         -fpass-plugin=$<TARGET_FILE:falx_plugin> -ffp-contract=fast-honor-pragmas)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
  set_source_files_properties(${ARGN} PROPERTIES OBJECT_DEPENDS ${FALX_PRIVATE}/plugin.so)
  add_dependencies(${name} falx_plugin falx-codegen)
endfunction()
