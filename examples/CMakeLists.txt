# The examples build against an installation of Falx in DIR:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=DIR && cmake --build build-examples
cmake_minimum_required(VERSION 3.21)

# Falx's own build includes this file too, and has its own form of the function.
if(NOT COMMAND falx_add_sycl_program)
  project(falx_examples LANGUAGES CXX)
  find_package(Falx REQUIRED)
  function(falx_add_sycl_program name source)
    add_executable(${name} ${source})
    add_sycl_to_target(TARGET ${name})
  endfunction()
  add_subdirectory(tutorial)
elseif(FALX_WITH_CUDA)
  set(CUDAToolkit_ROOT ${FALX_CUDA_BIN}/..)
endif()

falx_add_sycl_program(vector_add vector_add.cpp)
falx_add_sycl_program(two_devices two_devices.cpp)
falx_add_sycl_program(matrix_product matrix_product.cpp)

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublas)
  falx_add_sycl_program(cublas_example cublas.cpp)
  target_link_libraries(cublas_example PRIVATE CUDA::cublas)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  falx_add_sycl_program(halo_exchange halo_exchange.cpp)
  target_link_libraries(halo_exchange PRIVATE MPI::MPI_CXX)
endif()
