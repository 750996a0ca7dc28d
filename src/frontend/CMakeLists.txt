# Clang supplies its own and LLVM's symbols when it loads the plugin.
add_library(
  falx_plugin MODULE
  check_captures.cpp check_device_code.cpp
  describe_kernels.cpp device_roots.cpp device_variables.cpp embed.cpp extract.cpp functor_layout.cpp
  kernel_attributes.cpp kernel_identity.cpp kernel_requirements.cpp outline_kernels.cpp normalise.cpp second_parse.cpp)
target_sources(falx_plugin PRIVATE external_destructors.cpp external_symbols.cpp floating_point.cpp host_constructs.cpp
                                   long_double.cpp standard_library.cpp virtual_tables.cpp)
target_link_libraries(falx_plugin PRIVATE falx_abi falx_llvm_headers)
precompile_headers(falx_plugin <clang/AST/Attr.h> <clang/Frontend/CompilerInstance.h> <clang/Sema/Sema.h>
                   <llvm/IR/IRBuilder.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
set_target_properties(falx_plugin PROPERTIES PREFIX "" OUTPUT_NAME plugin LIBRARY_OUTPUT_DIRECTORY ${FALX_PRIVATE})
