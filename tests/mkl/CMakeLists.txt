file(GLOB sources CONFIGURE_DEPENDS *.cpp)
falx_add_sycl_program(mkl_tests ${sources})
target_link_libraries(mkl_tests PRIVATE falx_mkl GTest::gmock_main)
target_include_directories(mkl_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
# Most of their code is calls of the overloads.
set_property(SOURCE blas.cpp lapack.cpp APPEND PROPERTY COMPILE_OPTIONS -O0)
set_target_properties(mkl_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)
