set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${FALX_BIN})

add_library(falx_command_line STATIC compiler/arguments.cpp compiler/foreign_flags.cpp compiler/targets.cpp)
target_link_libraries(falx_command_line PUBLIC falx_os falx_llvm_headers LLVMSupport LLVMTargetParser)

add_executable(falx++ compiler/find_clang.cpp compiler/main.cpp)
cmake_path(RELATIVE_PATH FALX_PRIVATE BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE private_folder)
target_compile_definitions(falx++ PRIVATE FALX_PRIVATE_FOLDER="${private_folder}")
target_link_libraries(falx++ PRIVATE falx_command_line)

add_executable(falx-link compiler/link.cpp)
target_link_libraries(falx-link PRIVATE falx_command_line)
set_target_properties(falx-link PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FALX_PRIVATE})
configure_file(compiler/falx.cfg ${FALX_PRIVATE}/falx.cfg COPYONLY)

add_library(falx_listing STATIC listing/progress_bar.cpp listing/sycl_properties.cpp listing/terminal.cpp)
target_link_libraries(falx_listing PUBLIC falx_runtime)

add_executable(sycl-ls sycl_ls.cpp)
target_link_libraries(sycl-ls PRIVATE falx_api falx_listing CLI11::CLI11)

add_executable(falx_tool falx/bundle.cpp falx/check.cpp falx/devices.cpp falx/doctor.cpp falx/info.cpp falx/kernels.cpp
                         falx/libraries.cpp falx/main.cpp falx/probe.cpp falx/profiles.cpp falx/test_kernel.cpp falx/trace.cpp
                         falx/trace_chrome.cpp falx/trace_data.cpp falx/trace_tables.cpp falx/warm.cpp)
target_link_libraries(falx_tool PRIVATE falx_api falx_listing falx_mkl_libraries CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(falx_tool PROPERTIES OUTPUT_NAME falx)
falx_compile_kernels(falx_tool falx/test_kernel.cpp)
