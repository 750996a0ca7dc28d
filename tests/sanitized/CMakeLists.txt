# The runtime and its tests again, under the sanitizers. Each library is compiled as one unit, which is quick.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
file(CREATE_LINK ${FALX_PRIVATE} ${CMAKE_CURRENT_BINARY_DIR}/${FALX_PRIVATE_NAME} SYMBOLIC)

function(sources_of target result)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# add_sanitized(NAME FLAGS...) adds the library falx_NAME, and the tests NAME and NAME_on_mocks.
function(add_sanitized name)
  set(library falx_${name})
  add_library(${library} STATIC)
  foreach(part falx_abi falx_os falx_device falx_backends falx_runtime falx_api)
    sources_of(${part} sources)
    target_sources(${library} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${part})
  endforeach()
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_definitions(${library} PRIVATE $<TARGET_PROPERTY:falx_backends,COMPILE_DEFINITIONS>)
  target_include_directories(${library} SYSTEM PUBLIC $<TARGET_PROPERTY:falx_backends,INCLUDE_DIRECTORIES>)
  target_compile_options(${library} PUBLIC ${ARGN} -fno-sanitize-recover=all -Wno-macro-redefined -O0 -gline-tables-only)
  target_link_options(${library} PUBLIC ${ARGN})
  target_link_libraries(${library} PUBLIC ${FALX_HWLOC})

  # The end-to-end tests are only linked again.
  sources_of(stress_tests sources)
  add_executable(${name}_tests ${sources} $<TARGET_OBJECTS:device_tests>)
  falx_compile_kernels(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES CXX_STANDARD 17)
  target_link_libraries(${name}_tests PRIVATE ${library} GTest::gmock_main mpfr)
  falx_add_test(${name} ${name}_tests --gtest_brief=1 --gtest_filter=-math_bounds.*:*.memory_stays_flat/*:private_memory.*)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1
                                                        TSAN_OPTIONS=allocator_may_return_null=1)
  falx_add_test(${name}_on_mocks ${with_mocks} ${all_back_ends} ./${name}_tests --gtest_filter=random_graphs.*)
endfunction()

add_sanitized(asan -fsanitize=address,undefined,fuzzer-no-link)
add_sanitized(tsan -fsanitize=thread)

add_executable(asan_unit_tests $<TARGET_OBJECTS:unit_tests>)
target_link_libraries(asan_unit_tests PRIVATE falx_asan GTest::gmock_main)
falx_add_test(asan_unit asan_unit_tests --gtest_brief=1)

set(tools ${PROJECT_SOURCE_DIR}/src/tools)
add_executable(fuzz_parsers ../fuzz/parsers.cpp ${tools}/compiler/foreign_flags.cpp ${tools}/compiler/targets.cpp
                            ${tools}/falx/profiles.cpp)
target_link_libraries(fuzz_parsers PRIVATE falx_asan falx_llvm_headers LLVMSupport LLVMTargetParser -fsanitize=fuzzer)
foreach(parser cache flags images profiles selectors)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${parser})
  falx_add_test(fuzz_${parser} ${CMAKE_COMMAND} -E env FALX_FUZZ=${parser} ./fuzz_parsers -seed=1 -runs=3000 -verbosity=0
                corpus/${parser})
endforeach()
