add_library(stand_in_cuda SHARED stand_in_cuda.cpp)
target_include_directories(stand_in_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(stand_in_cuda SYSTEM PRIVATE ${FALX_CUDA_INCLUDE})
target_compile_definitions(stand_in_cuda PRIVATE FALX_PTXAS="${FALX_CUDA_BIN}/ptxas")
target_link_libraries(stand_in_cuda PRIVATE falx_os)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY cuda)

# Once the stand-in is loaded, it is what opening libcuda.so.1 finds.
falx_add_sycl_program(cuda_backend_tests cuda_backend.cpp)
target_link_libraries(cuda_backend_tests PRIVATE stand_in_cuda GTest::gtest_main)
falx_add_test(cuda_backend cuda_backend_tests)
