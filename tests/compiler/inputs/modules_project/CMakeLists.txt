cmake_minimum_required(VERSION 3.28)
project(user C CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)

# The project's own compilers build this one.
add_library(plain STATIC plain.cc offset.c)

add_library(kernels STATIC)
target_sources(kernels PUBLIC FILE_SET CXX_MODULES FILES factor.cppm kernels.cppm)
target_compile_options(kernels PUBLIC -fsycl -fsycl-targets=native_cpu -Werror)

add_executable(program program.cc)
target_link_libraries(program PRIVATE kernels plain)
target_link_options(program PRIVATE -fsycl-targets=native_cpu)

if(Falx_PREFIX)
  include(${CMAKE_CURRENT_LIST_DIR}/../../../../cmake/package/falx_targets.cmake)
  add_sycl_to_target(TARGET kernels)
  add_sycl_to_target(TARGET program)
endif()
