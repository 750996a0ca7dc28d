#include "codegen/pipeline/ir_file.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

namespace falx::codegen {

using namespace llvm;

std::unique_ptr<Module> parse_ir(MemoryBufferRef text, LLVMContext &context, StringRef data_layout) {
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssembly(
      text, problem, context, nullptr, [&](StringRef, StringRef own) -> std::optional<std::string> {
        return own.empty() ? std::optional(data_layout.str()) : std::nullopt;
      });
  std::string message;
  raw_string_ostream stream(message);
  if (!module)
    problem.print(nullptr, stream, false, false);
  else if (verifyModule(*module, &stream))
    message.insert(0, text.getBufferIdentifier().str() + " is not valid IR: ");
  if (!message.empty()) throw compile_error(StringRef(message).rtrim().str());
  return module;
}

Function &kernel_in(Module &module) {
  const auto found =
      find_if(module, [](const Function &each) { return !each.isDeclaration() && !each.hasLocalLinkage(); });
  if (found == module.end() || found->arg_empty() || !found->getArg(0)->getType()->isPointerTy())
    throw compile_error(
        module.getModuleIdentifier() +
        " has no kernel. That is the first function that it defines and exports, and its first "
        "parameter must be a pointer to the arguments.");
  return *found;
}

ir_description describe_ir(MemoryBufferRef text, launch_kind kind, ArrayRef<unsigned> constant_keys) {
  constexpr uint8_t word = sizeof(uint64_t);
  LLVMContext context;
  const std::unique_ptr<Module> module = parse_ir(text, context, host_data_layout);
  const Function &function = kernel_in(*module);
  ir_description result{module->getTargetTriple(),
                        function.arg_size() == 1 && function.getReturnType()->isVoidTy()};

  kernel_description &kernel = result.request.kernel;
  kernel.name = kernel.symbol = function.getName();
  kernel.source = text.getBufferIdentifier();
  kernel.kind = kind;
  kernel.functor_size = 8 * word;
  kernel.functor_alignment = word;
  for (uint64_t offset = 0; offset < kernel.functor_size; offset += word)
    kernel.fields.push_back({offset, word, true});
  image home;
  for (const unsigned key : constant_keys) {
    kernel.constants.push_back(home.constants.size());
    home.constants.push_back({key, word, word});
  }
  const image *const images[] = {&home};
  result.request.arguments = layout_for(kernel, images);
  raw_string_ostream bitcode(*result.bitcode);
  WriteBitcodeToFile(*module, bitcode);
  result.request.modules.push_back({*result.bitcode});
  return result;
}

} // namespace falx::codegen
