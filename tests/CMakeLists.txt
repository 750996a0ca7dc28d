find_package(GTest REQUIRED)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# falx_add_test(NAME COMMAND...) keeps the test's kernels out of the user's cache.
function(falx_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FALX_CACHE_DIR=${PROJECT_BINARY_DIR}/cache TIMEOUT 900)
endfunction()

set(drivers ${CMAKE_CURRENT_BINARY_DIR}/drivers/stand_in)
set(with_stand_ins
    ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=${drivers} OCL_ICD_VENDORS=${drivers}
    "STAND_IN_CUDA=Stand-in,1,1,86$<SEMICOLON>Stand-in,2,2,86" "STAND_IN_HIP=Stand-in,3,3,90a$<SEMICOLON>Stand-in,4,4,90a"
    "STAND_IN_OPENCL=Platform=Stand-in,5,5,usable$<SEMICOLON>Stand-in,6,6,usable")

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE falx_runtime GTest::gmock_main)
falx_add_test(unit unit_tests)

file(GLOB sources CONFIGURE_DEPENDS device/*.cpp)
falx_add_sycl_program(device_tests ${sources})
target_link_libraries(device_tests PRIVATE GTest::gmock_main mpfr)

file(GLOB sources CONFIGURE_DEPENDS stress/*.cpp)
falx_add_sycl_program(stress_tests ${sources})
target_link_libraries(stress_tests PRIVATE GTest::gmock_main)
set(all_back_ends "ONEAPI_DEVICE_SELECTOR=native_cpu:*$<SEMICOLON>cuda:*$<SEMICOLON>hip:*$<SEMICOLON>opencl:*")
falx_add_test(graphs_on_stand_ins ${with_stand_ins} ${all_back_ends} ./stress_tests --gtest_filter=random_graphs.*)

find_package(Python3 REQUIRED)
add_custom_command(
  OUTPUT random_kernels.cpp
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generated/random_kernels.py 1 16 random_kernels.cpp
  DEPENDS generated/random_kernels.py)
falx_add_sycl_program(random_kernels ${CMAKE_CURRENT_BINARY_DIR}/random_kernels.cpp)
target_compile_options(random_kernels PRIVATE -w -O0)
set_target_properties(random_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

file(GLOB sources CONFIGURE_DEPENDS programs/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  falx_add_sycl_program(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
endforeach()
configure_file(run_on_devices run_on_devices COPYONLY)
falx_add_test(devices ${CMAKE_CURRENT_BINARY_DIR}/run_on_devices)

# ./dev test installs PoCL in the build folder.
configure_file(run_on_opencl run_on_opencl COPYONLY)
falx_add_test(opencl ${CMAKE_CURRENT_BINARY_DIR}/run_on_opencl ${PROJECT_BINARY_DIR}/pocl/etc/OpenCL/vendors)
set_property(TEST opencl APPEND PROPERTY ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/pocl)
set_property(TEST opencl PROPERTY SKIP_RETURN_CODE 77)

foreach(suite compatibility compiler faults tools)
  falx_add_test(${suite} ${FALX_LLVM_BIN}/lit --succinct --verbose --no-progress-bar ${CMAKE_CURRENT_SOURCE_DIR}/${suite}
                -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${FALX_LLVM_BIN} -Dcuda=$<$<BOOL:${FALX_WITH_CUDA}>:${FALX_CUDA_BIN}>
                -Damd=$<BOOL:${FALX_OCML}>)
endforeach()

add_subdirectory(drivers)
add_subdirectory(sanitized)

# lit and sanitized/ compile these themselves. This target gives clang-tidy a command.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS compatibility/*.cpp compiler/*.cpp faults/*.cpp fuzz/*.cpp tools/*.cpp)
add_library(compiler_test_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(compiler_test_sources PRIVATE falx falx_command_line falx_runtime)
target_compile_definitions(compiler_test_sources PRIVATE FACTOR=1)
target_compile_options(compiler_test_sources PRIVATE -Wno-deprecated-this-capture)
