# Finds what Falx is built from.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "Falx is built with Clang 22, not ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Run ./dev build, or cmake --preset default.")
endif()

# LLVM and lld must be the ones that belong to the compiler, which loads the plugin.
file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler_file)
cmake_path(GET compiler_file PARENT_PATH FALX_LLVM_BIN)
find_package(LLVM REQUIRED CONFIG HINTS ${FALX_LLVM_BIN}/../lib/cmake/llvm)
find_library(FALX_LLD_ELF liblldELF.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(FALX_LLD_COMMON liblldCommon.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_library(FALX_HWLOC hwloc REQUIRED)
find_path(FALX_KISSFFT kissfft.hh PATH_SUFFIXES kissfft REQUIRED)
find_package(Threads REQUIRED)

add_library(falx_llvm_headers INTERFACE)
target_include_directories(falx_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

add_link_options(--ld-path=${FALX_LLVM_BIN}/ld.lld LINKER:--gc-sections LINKER:--as-needed)

# Only the toolkit's headers and math bitcode are used; the driver is opened at run time.
if(FALX_CUDA)
  find_program(FALX_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(FALX_CUDA AND FALX_NVCC)
  file(REAL_PATH ${FALX_NVCC} nvcc_file)
  cmake_path(GET nvcc_file PARENT_PATH FALX_CUDA_BIN)
  find_path(FALX_CUDA_INCLUDE cuda.h HINTS ${FALX_CUDA_BIN}/../include)
  find_path(FALX_LIBDEVICE libdevice.10.bc HINTS ${FALX_CUDA_BIN}/../nvvm/libdevice)
endif()
if(FALX_CUDA AND FALX_CUDA_INCLUDE AND FALX_LIBDEVICE)
  set(FALX_WITH_CUDA ON)
  message(STATUS "CUDA toolkit: ${FALX_CUDA_BIN}")
else()
  set(FALX_WITH_CUDA OFF)
  message(STATUS "No CUDA toolkit: building without NVIDIA support. To add it, install the toolkit or set CUDA_HOME.")
endif()

# Of ROCm, only the math bitcode is used; the HIP runtime is opened at run time.
find_file(FALX_OCML ocml.bc HINTS ENV ROCM_PATH /opt/rocm /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib
          PATH_SUFFIXES amdgcn/bitcode)
if(NOT FALX_OCML)
  message(STATUS "No ROCm device libraries: building without AMD support. To add it, install rocm-device-libs or set ROCM_PATH.")
endif()
