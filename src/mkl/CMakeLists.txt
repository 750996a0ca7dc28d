# libfalx_mkl is a SYCL library like any other, above the public API.
add_library(falx_mkl_libraries STATIC libraries.cpp)
target_link_libraries(falx_mkl_libraries PUBLIC falx_device)

add_library(
  falx_mkl SHARED
  call.cpp failures.cpp gpu_library.cpp host_library.cpp sequence.cpp
  blas/blas.cpp blas/column_major.cpp blas/on_cpu.cpp blas/on_gpu.cpp
  dft/dft.cpp dft/on_gpu.cpp dft/on_host.cpp
  kernels/elementwise.cpp kernels/products.cpp kernels/reductions.cpp kernels/rotations.cpp
  lapack/lapack.cpp lapack/on_gpu.cpp lapack/on_host.cpp
  sparse/kernels.cpp sparse/on_gpu.cpp sparse/sparse.cpp)
target_link_libraries(falx_mkl PUBLIC falx PRIVATE falx_mkl_libraries)
target_include_directories(falx_mkl SYSTEM PRIVATE ${FALX_KISSFFT})
# Complex products skip the recovery of infinities, as in other implementations of BLAS.
target_compile_options(falx_mkl PRIVATE ${FALX_KERNEL_FLAGS} -fcomplex-arithmetic=improved)
get_target_property(sources falx_mkl SOURCES)
set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS ${FALX_PRIVATE}/plugin.so)
# The precompiled header loads the plugin too, and only a custom target makes it wait for the link.
add_custom_target(falx_linked_plugin)
add_dependencies(falx_linked_plugin falx_plugin)
add_dependencies(falx_mkl falx_linked_plugin)
precompile_headers(falx_mkl <oneapi/mkl/detail/calls.hpp> <map> <mutex> <optional> <span>)
target_link_options(falx_mkl PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
                                     LINKER:--no-undefined)
set_target_properties(falx_mkl PROPERTIES SOVERSION ${FALX_ABI} LIBRARY_OUTPUT_DIRECTORY ${FALX_LIB}
                                          INSTALL_RPATH $ORIGIN LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# What $MKLROOT is to build files that name oneMKL's libraries. They are empty, as falx++ links libfalx_mkl.
foreach(name blas95_ilp64 cdft_core core gf_ilp64 gf_lp64 gnu_thread intel_ilp64 intel_lp64 intel_thread lapack95_ilp64 rt
             sequential sycl tbb_thread)
  foreach(folder lib lib/intel64)
    file(CONFIGURE OUTPUT ${FALX_LIB}/falx/mkl/${folder}/libmkl_${name}.a CONTENT "!<arch>\n")
  endforeach()
endforeach()
