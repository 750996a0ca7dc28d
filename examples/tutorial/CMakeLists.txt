# The programs of docs/tutorial.md and docs/cuda.md, for an installation of Falx in CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.21)
project(falx_tutorial LANGUAGES CXX)
find_package(Falx REQUIRED)

foreach(name first_kernel device_memory buffers mistake product pipeline block_sum)
  add_executable(${name} ${name}.cpp)
  add_sycl_to_target(TARGET ${name})
endforeach()

# With this, falx check names lines.
target_compile_options(mistake PRIVATE -g)
