# Clang supplies its own and LLVM's symbols when it loads the plugin.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(falx_plugin MODULE ${sources})
target_link_libraries(falx_plugin PRIVATE falx_abi falx_llvm_headers)
precompile_headers(falx_plugin <clang/AST/Attr.h> <clang/Frontend/CompilerInstance.h> <clang/Sema/Sema.h>
                   <llvm/IR/IRBuilder.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
set_target_properties(falx_plugin PROPERTIES PREFIX "" OUTPUT_NAME plugin LIBRARY_OUTPUT_DIRECTORY ${FALX_PRIVATE})
