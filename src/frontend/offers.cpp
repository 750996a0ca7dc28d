#include "frontend/offers.hpp"

#include "abi/device_library.hpp"
#include "frontend/standard_library.hpp"
#include "frontend/virtual_tables.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>

namespace falx::frontend {
namespace {

using namespace llvm;

bool is_from_library(const GlobalValue &global) {
  return is_from_standard_library(global) || is_from_sycl(global);
}

bool is_offered_by_address(const Function &function, const StringSet<> &imports) {
  if (function.isIntrinsic() || none_of(function.uses(), takes_address)) return false;
  if (imports.contains(function.getName())) return true;
  if (function.isDeclaration() && !devices_have(function.getName())) return false;
  // Nearly every file has some of the libraries' callbacks. Their math takes no pointers.
  return (!function.isDeclaration() && !is_from_library(function)) ||
         (!function.arg_empty() &&
          none_of(function.getFunctionType()->params(), std::mem_fn(&Type::isPointerTy)));
}

} // namespace

bool takes_address(const Use &use) {
  const User *user = use.getUser();
  // The compiler passes destructors and outlined regions to its run-time libraries.
  if (const auto *call = dyn_cast<CallBase>(user))
    return !call->isCallee(&use) && !call->getCalledOperand()->getName().starts_with("__");
  if (const auto *variable = dyn_cast<GlobalVariable>(user))
    return !is_virtual_table(*variable) && !variable->getName().starts_with("llvm.") &&
           !variable->getName().starts_with("__prof");
  if (isa<GlobalValue, BlockAddress>(user)) return false;
  return isa<Instruction>(user) || any_of(user->uses(), takes_address);
}

std::vector<offer> find_offers(const Module &host, const StringSet<> &imports) {
  std::vector<offer> offers;
  const auto add = [&](const GlobalValue &global, bool has_address) {
    offers.push_back({global.getName().str(), global.getAliaseeObject()->getName().str(), has_address});
  };
  for (const GlobalValue &global : host.global_values()) {
    const auto *function = dyn_cast<Function>(&global);
    const bool is_own = !global.isDeclarationForLinker() && !is_from_library(global);
    if (function ? is_offered_by_address(*function, imports) : is_own && is_virtual_table(global))
      add(global, true);
    else if (is_own && !global.isDiscardableIfUnused() && is_virtual(global))
      add(global, false);
  }
  return offers;
}

} // namespace falx::frontend
