#include "codegen/amdgpu/id_ranges.hpp"

#include <falx/kernel_abi.hpp>

namespace falx::codegen::amdgpu {

using namespace llvm;

namespace {

void bound(Module &module, StringRef ids, const std::optional<std::array<uint64_t, 3>> &limits) {
  if (!limits) return;
  for (const auto &[axis, limit] : zip(StringRef("xyz"), *limits))
    for (CallInst *call : calls_of(module, (ids + Twine(axis)).str())) {
      if (limit == 1)
        call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
      else if (limit > 1)
        call->addRangeRetAttr({APInt(32, 0), APInt(32, limit)});
    }
}

} // namespace

void bound_ids(Module &module, ArrayRef<known_word> known) {
  bound(module, "llvm.amdgcn.workitem.id.", known_group_size(known));
  // Only a launch that is one grid has this fact.
  if (known_value(known, offsetof(launch_block, group_base)))
    bound(module, "llvm.amdgcn.workgroup.id.", known_group_count(known));
}

} // namespace falx::codegen::amdgpu
