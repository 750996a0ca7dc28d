#include "frontend/device_roots.hpp"

#include "frontend/annotations.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

namespace falx::frontend {

using namespace llvm;

device_roots take_device_roots(Module &host) {
  device_roots roots;
  GlobalVariable *annotations = host.getNamedGlobal("llvm.global.annotations");
  if (!annotations) return roots;

  SmallVector<Constant *> others;
  for (const Use &operand : annotations->getInitializer()->operands()) {
    auto *annotation = cast<Constant>(operand);
    auto *function = dyn_cast<Function>(annotation->getOperand(0)->stripPointerCasts());
    StringRef text;
    if (!function || !getConstantStringInfo(annotation->getOperand(1), text) || !text.starts_with("falx.")) {
      others.push_back(annotation);
    } else if (function->isDeclaration()) {
      continue;
    } else if (text == external_annotation) {
      roots.externals.insert(function);
    } else if (text.consume_front(description_prefix)) {
      kernel_description &kernel = roots.kernels[function] = read_description(text);
      kernel.symbol = function->getName();
    }
  }

  if (!others.empty()) {
    Constant *list = ConstantArray::get(ArrayType::get(others[0]->getType(), others.size()), others);
    auto *kept = new GlobalVariable(host, list->getType(), false, GlobalValue::AppendingLinkage, list);
    kept->setSection(annotations->getSection());
    kept->takeName(annotations);
  }
  annotations->eraseFromParent();
  return roots;
}

} // namespace falx::frontend
