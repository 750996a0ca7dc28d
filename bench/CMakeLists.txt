falx_add_sycl_program(falx_bench sycl/main.cpp sycl/streams.cpp sycl/loops.cpp sycl/groups.cpp sycl/launches.cpp)
falx_add_sycl_program(fusion_bench fusion/sycl.cpp)
falx_add_stdpar_program(stdpar_bench stdpar/standard.cpp)
set_target_properties(stdpar_bench PROPERTIES EXCLUDE_FROM_ALL ON)
falx_add_sycl_program(onemkl_bench libraries/onemkl.cpp)
target_link_libraries(onemkl_bench PRIVATE falx_mkl)
add_dependencies(falx_bench onemkl_bench)
falx_add_sycl_program(matrix_bench matrix/sycl.cpp)
falx_add_sycl_program(calls_bench calls/sycl.cpp)

# bench/run.py compiles the CUDA and OpenMP versions for the machine that it runs on. This target gives clang-tidy a command.
add_library(openmp_bench OBJECT openmp.cpp libraries/openblas.cpp)
target_compile_options(openmp_bench PRIVATE -fopenmp)

# ./dev scale compiles it with more kernels.
falx_add_sycl_program(scale scale.cpp)
