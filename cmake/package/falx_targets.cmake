# The targets Falx::sycl and Falx::mkl, and the function add_sycl_to_target, for the Falx in Falx_PREFIX.
set(Falx_COMPILER "${Falx_PREFIX}/bin/falx++" CACHE INTERNAL "")

if(NOT TARGET Falx::sycl)
  add_library(Falx::sycl SHARED IMPORTED GLOBAL)
  set_target_properties(Falx::sycl PROPERTIES
    IMPORTED_LOCATION "${Falx_PREFIX}/lib/libfalx.so.2"
    IMPORTED_SONAME libfalx.so.2
    INTERFACE_INCLUDE_DIRECTORIES "${Falx_PREFIX}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
  add_library(Falx::mkl SHARED IMPORTED GLOBAL)
  set_target_properties(Falx::mkl PROPERTIES
    IMPORTED_LOCATION "${Falx_PREFIX}/lib/libfalx_mkl.so.2"
    IMPORTED_SONAME libfalx_mkl.so.2
    INTERFACE_INCLUDE_DIRECTORIES "${Falx_PREFIX}/include/falx/mkl"
    INTERFACE_LINK_LIBRARIES "${Falx_PREFIX}/lib/falx/mkl/lib/libfalx_cblas.a;Falx::sycl")
endif()

# add_sycl_to_target(TARGET name [SOURCES ...]) has falx++ compile and link all of the target's C++.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TARGET SOURCES)
  if(NOT TARGET "${given_TARGET}")
    message(FATAL_ERROR "add_sycl_to_target: '${given_TARGET}' is not a target. Write add_sycl_to_target(TARGET name).")
  endif()
  # As properties, these suit either signature of target_link_libraries in the project.
  set_property(TARGET ${given_TARGET} APPEND PROPERTY LINK_LIBRARIES Falx::sycl)
  set_property(TARGET ${given_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Falx::sycl)
  if(NOT CMAKE_CXX_COMPILER MATCHES "falx\\+\\+$")
    set_target_properties(${given_TARGET} PROPERTIES
      CXX_COMPILER_LAUNCHER "${Falx_COMPILER};--instead-of"
      CXX_LINKER_LAUNCHER "${Falx_COMPILER};--instead-of")
  endif()
endfunction()
