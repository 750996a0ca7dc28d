# Under FetchContent or add_subdirectory, the project's compiler need not be Clang 22. So Falx gets a build of its own.
include(ExternalProject)
find_program(FALX_C_COMPILER NAMES clang-22 clang REQUIRED)
find_program(FALX_CXX_COMPILER NAMES clang++-22 clang++ REQUIRED)
set(Falx_PREFIX ${CMAKE_CURRENT_BINARY_DIR}/installed)
ExternalProject_Add(
  falx_build
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}
  BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/build
  CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DFALX_BUILD_TESTS=OFF -DCMAKE_INSTALL_PREFIX=${Falx_PREFIX}
             -DCMAKE_C_COMPILER=${FALX_C_COMPILER} -DCMAKE_CXX_COMPILER=${FALX_CXX_COMPILER}
             -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
  BUILD_BYPRODUCTS ${Falx_PREFIX}/lib/libfalx.so.2 ${Falx_PREFIX}/lib/libfalx_mkl.so.2
                   ${Falx_PREFIX}/lib/falx/mkl/lib/libfalx_cblas.a)

file(MAKE_DIRECTORY ${Falx_PREFIX}/include/falx/mkl)
include(${CMAKE_CURRENT_LIST_DIR}/package/falx_targets.cmake)
add_dependencies(Falx::sycl falx_build)
add_dependencies(Falx::mkl falx_build)
