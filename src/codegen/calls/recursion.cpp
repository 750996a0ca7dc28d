#include "codegen/calls/recursion.hpp"

#include "codegen/calls/call_graph.hpp"
#include "codegen/calls/call_loop.hpp"
#include "codegen/passes/flatten.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr StringLiteral is_shared = "falx-shared";

// The entry, and what builtins run for each work-item.
SmallVector<Function *> roots_of(Module &module, Function &entry) {
  SmallVector<Function *> roots;
  for (Function &function : module)
    if (&function == &entry || (!function.isDeclaration() && function.hasAddressTaken()))
      roots.push_back(&function);
  return roots;
}

// In a kernel that was huge from the start, those that reach no builtin stay plain calls.
SmallVector<Function *> inlined_callees_of(const Function &function) {
  SmallVector<Function *> callees = callees_of(function);
  erase_if(callees, [](const Function *each) {
    return !each->hasFnAttribute(Attribute::AlwaysInline) && !each->hasFnAttribute(is_shared);
  });
  return callees;
}

SetVector<Function *> reached_from(Function &root) {
  SetVector<Function *> reached;
  reached.insert(&root);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(inlined_callees_of(*reached[next]));
  return reached;
}

// A recursive call adds nothing.
uint64_t inlined_size(Function &function, DenseMap<Function *, uint64_t> &sizes) {
  if (const auto [known, is_new] = sizes.try_emplace(&function, 0); !is_new) return known->second;
  uint64_t size = function.getInstructionCount();
  for (Function *callee : inlined_callees_of(function))
    size = SaturatingAdd(size, inlined_size(*callee, sizes));
  return sizes[&function] = size;
}

// The root keeps its type and attributes, and only calls the result.
Function &move_body(Function &root) {
  Function &body = *Function::Create(root.getFunctionType(), GlobalValue::InternalLinkage,
                                     root.getName() + ".body", root.getParent());
  body.splice(body.begin(), &root);
  body.setSubprogram(root.getSubprogram());
  root.setSubprogram(nullptr);
  for (auto [old, own] : zip(root.args(), body.args())) old.replaceAllUsesWith(&own);
  IRBuilder<> builder(BasicBlock::Create(root.getContext(), "", &root));
  CallInst *call = builder.CreateCall(&body, SmallVector<Value *>(make_pointer_range(root.args())));
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  return body;
}

void merge_shared(kernel_module &kernel, Function &entry, call_stack &stack) {
  Module &module = kernel.module();
  const auto is_marked = [](const Function &function) { return function.hasFnAttribute(is_shared); };
  if (none_of(module, is_marked)) return;
  SetVector<Function *> members;
  for (Function *root : roots_of(module, entry))
    if (any_of(make_pointee_range(reached_from(*root)), is_marked))
      members.insert_range(reached_from(move_body(*root)));
  SmallPtrSet<const Function *, 16> recursive;
  for (const auto &group : recursive_groups(module)) recursive.insert_range(group);
  for (Function *member : members) member->removeFnAttr(is_shared);
  make_call_loop(members.getArrayRef(), recursive, stack);
  flatten_everywhere(kernel, entry);
}

} // namespace

// A GPU holds a stack for each of some 250,000 work-items at once.
uint64_t stack_bytes_for(const codegen_request &request) {
  if (request.stack_bytes != 0) return request.stack_bytes;
  return request.target.family == target_family::cpu ? 32 << 10 : 4 << 10;
}

void share_large_functions(kernel_module &kernel, Function &entry) {
  constexpr uint64_t large = 40'000;
  constexpr uint64_t most_growth = 8;
  constexpr unsigned small = 40;
  Module &module = kernel.module();
  mark_builtin_users(entry);
  DenseMap<Function *, uint64_t> sizes;
  uint64_t total = 0;
  const SmallVector<Function *> roots = roots_of(module, entry);
  for (Function *root : roots) total = SaturatingAdd(total, inlined_size(*root, sizes));
  uint64_t once = 0;
  for (const auto &[function, size] : sizes) once += function->getInstructionCount();
  if (total < large || total < most_growth * once) return;
  for (Function &function : module)
    if (sizes.lookup(&function) > small && !is_contained(roots, &function)) {
      function.addFnAttr(is_shared);
      stop_inlining(function);
    }
}

void remove_recursion(kernel_module &kernel, Function &entry, uint64_t stack_bytes) {
  call_stack stack{stack_bytes};
  merge_shared(kernel, entry, stack);
  // The usual kernel needs no more than this search.
  if (heads_of_cycles(kernel.module()).empty()) return;
  while (true) {
    const auto groups = recursive_groups(kernel.module());
    if (groups.empty()) return;
    make_call_loop(groups.front(), SmallPtrSet<const Function *, 16>(from_range, groups.front()), stack);
    flatten_everywhere(kernel, entry);
  }
}

} // namespace falx::codegen
