falx_add_sycl_program(falx_bench sycl/main.cpp sycl/streams.cpp sycl/loops.cpp sycl/groups.cpp sycl/launches.cpp)

# bench/run.py compiles the CUDA and OpenMP versions for the machine that it runs on. This target gives clang-tidy a command.
add_library(openmp_bench OBJECT openmp.cpp)
target_compile_options(openmp_bench PRIVATE -fopenmp)

# ./dev scale compiles it with more kernels.
falx_add_sycl_program(scale scale.cpp)
