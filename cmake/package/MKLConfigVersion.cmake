# Falx has only oneMKL's SYCL interface, so a project that does not use Falx goes on to look for Intel's package.
set(PACKAGE_VERSION 2025.0.0)
get_filename_component(falx_compiler_file "${CMAKE_CXX_COMPILER}" REALPATH)
if(NOT falx_compiler_file MATCHES "falx\\+\\+$" AND NOT TARGET Falx::sycl)
  set(PACKAGE_VERSION_UNSUITABLE TRUE)
elseif(NOT PACKAGE_FIND_VERSION VERSION_GREATER PACKAGE_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
