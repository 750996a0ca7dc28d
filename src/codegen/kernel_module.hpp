// A kernel's module for one processor, and the LLVM machinery that links, optimises and emits it.
#pragma once

#include "abi/builtin_table.hpp"
#include "codegen/compile.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <functional>

namespace llvm {
class TargetLibraryInfoImpl;
} // namespace llvm

namespace falx::codegen {

// How the host lays out types, which the code of an image has built in.
inline constexpr llvm::StringLiteral host_data_layout = "e-i64:64-i128:128-n8:16:32:64";

using function_rewrite = std::function<bool(llvm::Function &)>; // returns whether it changed anything

struct optimiser_hooks {
  function_rewrite peephole;
  std::function<void(llvm::FunctionPassManager &)> before_vectoriser;
  const llvm::TargetLibraryInfoImpl *library = nullptr; // if null, the target's usual one
};

class kernel_module {
public:
  kernel_module(const llvm::Triple &triple, const std::string &processor, const std::string &features);

  llvm::Module &module() { return *module_; }
  const llvm::TargetMachine &machine() const { return *machine_; }

  // The new one is in the same context, and gets the same triple.
  void replace_module(std::unique_ptr<llvm::Module> module);

  // Defines what the module declares and these modules have, and what that needs in turn. Their bytes must
  // stay until the process ends.
  void link(llvm::ArrayRef<std::string_view> bitcode);
  void link(llvm::ArrayRef<stored_module> modules);
  // The same, for bytes that do not.
  void link_temporary(std::string_view bitcode);
  // Hides everything else, which lets the optimiser drop it.
  void export_only(llvm::ArrayRef<const llvm::GlobalValue *> exported);

  void run(llvm::StringRef pipeline);
  // Runs the passes that `add` adds.
  void run_on_functions(llvm::function_ref<void(llvm::FunctionPassManager &)> add);
  // Inlining and scalar clean-up, which leaves loops for the target's passes to see.
  void simplify(const optimiser_hooks &hooks);
  void optimise(const optimiser_hooks &hooks);

  // Has `emit` spend less time.
  void emit_quickly();
  // `binary` is an object file.
  std::string emit(output_form form);

private:
  template <class Build> void run_passes(const optimiser_hooks &hooks, Build build);
  void verify();
  void throw_reported_errors();

  llvm::LLVMContext context_;
  std::shared_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<llvm::Module> module_;
  std::string errors_;
};

// Empty if the value is not a call.
inline llvm::StringRef callee_name(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call ? call->getCalledOperand()->getName() : "";
}

inline bool calls(const llvm::Value &value, llvm::StringRef name) { return callee_name(value) == name; }

// Whether the value is a call of a builtin with any of these traits.
inline bool calls_builtin_with(const llvm::Value &value, unsigned traits) {
  return has_trait(callee_name(value), traits);
}

inline bool is_collective(const llvm::Value &value) { return calls_builtin_with(value, trait::collective); }

// The direct calls of a function, which may be absent.
llvm::SmallVector<llvm::CallInst *> calls_of(const llvm::Module &module, llvm::StringRef name);

// Of all functions' variables together, which bounds the stack that code without recursion needs for them.
uint64_t variable_bytes(const llvm::Module &module);

// Replaces the calls of a function with its result.
void define_constant(llvm::Module &module, llvm::StringRef name, uint64_t value);

} // namespace falx::codegen
