#include "frontend/beside_gcc.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::frontend {
namespace {

// GCC defines the variants of an inline constructor or destructor in one group, and Clang only those that it
// uses. When GCC's link-time optimiser finds one defined elsewhere, it drops the group, and the others are
// undefined. No program can take their addresses, so Clang's can have names of their own.
void rename_constructors(llvm::Module &host) {
  llvm::ItaniumPartialDemangler demangler;
  for (llvm::Function &function : host) {
    const std::string name = function.getName().str();
    if (!function.hasLinkOnceODRLinkage() || demangler.partialDemangle(name.c_str()) ||
        !demangler.isCtorOrDtor())
      continue;
    function.setName(name + ".clang");
    function.setComdat(host.getOrInsertComdat(function.getName()));
  }
}

// Clang's ThreadSanitizer will call __tsan_memcpy and its kin. GCC's runtime has only the plain functions.
void define_for_thread_sanitizer(llvm::Module &host, llvm::StringRef name, llvm::Type *source) {
  llvm::IRBuilder<> builder(host.getContext());
  auto *type =
      llvm::FunctionType::get(builder.getPtrTy(), {builder.getPtrTy(), source, builder.getInt64Ty()}, false);
  auto *function = llvm::Function::Create(type, llvm::GlobalValue::WeakAnyLinkage, "__tsan_" + name, host);
  builder.SetInsertPoint(llvm::BasicBlock::Create(host.getContext(), "", function));
  llvm::CallInst *call = builder.CreateCall(host.getOrInsertFunction(name, type),
                                            {function->getArg(0), function->getArg(1), function->getArg(2)});
  call->addFnAttr(llvm::Attribute::NoBuiltin);
  builder.CreateRet(call);
  function->addFnAttr(llvm::Attribute::DisableSanitizerInstrumentation);
}

} // namespace

void adapt_to_gcc(llvm::Module &host) {
  rename_constructors(host);
  if (llvm::none_of(host, [](const llvm::Function &each) {
        return each.hasFnAttribute(llvm::Attribute::SanitizeThread);
      }))
    return;
  llvm::Type *pointer = llvm::PointerType::getUnqual(host.getContext());
  define_for_thread_sanitizer(host, "memcpy", pointer);
  define_for_thread_sanitizer(host, "memmove", pointer);
  define_for_thread_sanitizer(host, "memset", llvm::Type::getInt32Ty(host.getContext()));
}

} // namespace falx::frontend
