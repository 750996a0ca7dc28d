#include "codegen/calls/known_tables.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/VNCoercion.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// Null unless `writer` has put a constant there. A constant object is copied whole.
Constant *written_by(Instruction *writer, LoadInst &load, AAResults &aliases) {
  if (auto *store = dyn_cast_or_null<StoreInst>(writer))
    return store->getValueOperand()->getType() == load.getType() &&
                   aliases.isMustAlias(MemoryLocation::get(store), MemoryLocation::get(&load))
               ? dyn_cast<Constant>(store->getValueOperand())
               : nullptr;
  auto *copy = dyn_cast_or_null<MemTransferInst>(writer);
  const DataLayout &layout = load.getDataLayout();
  const int offset = copy ? VNCoercion::analyzeLoadFromClobberingMemInst(
                                load.getType(), load.getPointerOperand(), copy, layout)
                          : -1;
  return offset < 0 ? nullptr
                    : VNCoercion::getConstantMemInstValueForLoad(copy, offset, load.getType(), layout);
}

void forward(Function &function, ArrayRef<LoadInst *> loads) {
  const TargetLibraryInfoImpl of_target(function.getParent()->getTargetTriple());
  const TargetLibraryInfo library(of_target);
  AssumptionCache assumptions(function);
  DominatorTree dominators(function);
  BasicAAResult by_addresses(function.getDataLayout(), function, library, assumptions, &dominators);
  AAResults aliases(library);
  aliases.addAAResult(by_addresses);
  MemorySSA memory(function, &aliases, &dominators);
  for (LoadInst *load : loads)
    if (memory.getMemoryAccess(load))
      if (auto *writer = dyn_cast<MemoryDef>(memory.getWalker()->getClobberingMemoryAccess(load)))
        if (Constant *table = written_by(writer->getMemoryInst(), *load, aliases))
          load->replaceAllUsesWith(table);
}

} // namespace

void forward_table_pointers(Module &module) {
  MapVector<Function *, SmallVector<LoadInst *>> loads;
  for (const char *name : {builtin::virtual_function, builtin::table_offset, builtin::cast_offset})
    for (CallInst *call : calls_of(module, name))
      if (auto *load = dyn_cast<LoadInst>(call->getArgOperand(0))) loads[call->getFunction()].push_back(load);
  for (const auto &[function, own] : loads) forward(*function, own);
}

} // namespace falx::codegen
