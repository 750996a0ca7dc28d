set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${FALX_BIN})

add_executable(falx++ compiler/arguments.cpp compiler/main.cpp)
target_compile_definitions(falx++ PRIVATE FALX_CLANG="${FALX_LLVM_BIN}/clang++")
target_link_libraries(falx++ PRIVATE falx_os falx_llvm_headers LLVMSupport)
configure_file(compiler/falx.cfg ${FALX_PRIVATE}/falx.cfg COPYONLY)

add_executable(sycl-ls sycl_ls.cpp)
target_link_libraries(sycl-ls PRIVATE falx CLI11::CLI11)
