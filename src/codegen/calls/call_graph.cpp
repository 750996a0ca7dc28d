#include "codegen/calls/call_graph.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

namespace {

void find_heads(Function &function, DenseMap<Function *, bool> &is_on_path, SetVector<Function *> &heads) {
  if (const auto [seen, is_new] = is_on_path.try_emplace(&function, true); !is_new) {
    if (seen->second) heads.insert(&function);
    return;
  }
  for (Function *callee : callees_of(function)) find_heads(*callee, is_on_path, heads);
  is_on_path[&function] = false;
}

} // namespace

SmallVector<Function *> callees_of(const Function &function) {
  SmallVector<Function *> callees;
  for (const Instruction &instruction : instructions(function))
    if (const auto *call = dyn_cast<CallInst>(&instruction))
      if (Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
        callees.push_back(callee);
  return callees;
}

SetVector<Function *> heads_of_cycles(Module &module) {
  DenseMap<Function *, bool> is_on_path;
  SetVector<Function *> heads;
  for (Function &function : module) find_heads(function, is_on_path, heads);
  return heads;
}

SmallVector<SmallVector<Function *>> recursive_groups(Module &module) {
  const CallGraph graph(module);
  SmallVector<SmallVector<Function *>> groups;
  for (auto group = scc_begin(&graph); !group.isAtEnd(); ++group) {
    if (!group.hasCycle()) continue;
    groups.emplace_back();
    for (const CallGraphNode *node : *group) groups.back().push_back(node->getFunction());
  }
  return groups;
}

} // namespace falx::codegen
