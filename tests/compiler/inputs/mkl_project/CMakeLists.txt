cmake_minimum_required(VERSION 3.21)
project(user CXX)

find_package(MKL CONFIG REQUIRED)
add_executable(program ../dot_product.cpp)
target_link_libraries(program PRIVATE MKL::MKL_SYCL::BLAS)
