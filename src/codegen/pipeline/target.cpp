#include "codegen/pipeline/target.hpp"

#include "codegen/passes/fold_arguments.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/opaque_operands.hpp"
#include "codegen/pipeline/ir_file.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

void target::set_entry(Function &entry) {
  assert(entry.getParent() == &module() && "the entry is in the kernel's module");
  assert(!entry.arg_empty() && entry.getArg(0)->getType()->isPointerTy() && "it takes the argument block");
  entry_ = &entry;
  declared_type_ = entry.getFunctionType();
}

void target::set_kernel(std::unique_ptr<kernel_module> kernel, Function &entry) {
  kernel_ = std::move(kernel);
  set_entry(entry);
}

Function &target::entry_as_declared() const {
  if (entry_->getFunctionType() != declared_type_)
    throw compile_error(formatv("this pass needs a kernel of the type '{0}', and @{1} has '{2}'",
                                *declared_type_, entry_->getName(), *entry_->getFunctionType()));
  return *entry_;
}

void target::read_ir(MemoryBufferRef text, const Triple & /*triple*/) {
  kernel_->replace_module(parse_ir(text, module().getContext(), module().getDataLayoutStr()));
  entry_ = &kernel_in(module());
}

void target::hide_inexact_math() { hide_operands(module(), is_inexact); }

ArrayRef<const char *> target::parameter_builtins() const { return builtin::arguments; }

void target::lower_lane_order() { codegen::lower_lane_order(module()); }

bool target::specialise() { return fold_arguments(*entry_->getArg(0), request_.known); }

} // namespace falx::codegen
