#include "frontend/beside_gcc.hpp"

#include <llvm/Demangle/Demangle.h>

namespace falx::frontend {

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

} // namespace falx::frontend
