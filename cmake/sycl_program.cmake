# Programs with kernels inside this build get the flags that falx++ adds. Unlike a call of falx++, that gives
# clang-tidy and editors a compile command.

set(FALX_KERNEL_FLAGS -fplugin=${FALX_PRIVATE}/plugin.so -fpass-plugin=${FALX_PRIVATE}/plugin.so
                      -ffp-contract=fast-honor-pragmas)

# falx_compile_kernels(TARGET SOURCES...)
function(falx_compile_kernels target)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${FALX_KERNEL_FLAGS}" OBJECT_DEPENDS ${FALX_PRIVATE}/plugin.so)
  add_dependencies(${target} falx_plugin falx-codegen)
endfunction()

# falx_add_sycl_program(NAME SOURCES...)
function(falx_add_sycl_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE falx)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
  falx_compile_kernels(${name} ${ARGN})
endfunction()
