#include "codegen/passes/capture_copies.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::codegen {

using namespace llvm;

namespace {

struct accesses {
  SmallVector<MemTransferInst *> writes;
  SmallVector<Instruction *> markers; // of its lifetime
};

// Nothing if the memory is written in another way than by a copy, or if its address could be seen.
std::optional<accesses> accesses_of(Value &memory) {
  accesses found;
  SetVector<Value *> pointers;
  pointers.insert(&memory);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (const Use &use : pointers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      auto *copy = dyn_cast<MemTransferInst>(user);
      if (user->isVolatile() || user->isAtomic()) return std::nullopt;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        pointers.insert(user);
      else if (user->isLifetimeStartOrEnd())
        found.markers.push_back(user);
      else if (copy && &use == &copy->getRawDestUse())
        found.writes.push_back(copy);
      else if (!copy && !isa<LoadInst>(user))
        return std::nullopt;
    }
  return found;
}

bool read_in_place(AllocaInst &variable, Argument &block) {
  const DataLayout &layout = variable.getDataLayout();
  const std::optional<accesses> found = accesses_of(variable);
  if (!found || found->writes.size() != 1 || variable.getType() != block.getType()) return false;
  MemTransferInst &copy = *found->writes.front();
  int64_t offset = 0;
  const std::optional<APInt> bytes = copy.getLengthInBytes();
  const std::optional<TypeSize> size = variable.getAllocationSize(layout);
  if (copy.getRawDest() != &variable || !bytes || !size ||
      GetPointerBaseWithConstantOffset(copy.getRawSource(), offset, layout) != &block ||
      // A copy may leave out the padding at the end.
      alignTo(bytes->getZExtValue(), variable.getAlign()) < *size ||
      commonAlignment(block.getPointerAlignment(layout), offset) < variable.getAlign())
    return false;
  for (Instruction *marker : found->markers) marker->eraseFromParent();
  copy.eraseFromParent();
  IRBuilder<> builder(&*block.getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  variable.replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &block, offset));
  variable.eraseFromParent();
  return true;
}

} // namespace

void remove_capture_copies(Argument &block) {
  if (const std::optional<accesses> own = accesses_of(block); !own || !own->writes.empty()) return;
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : block.getParent()->getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);
  // A copy of a copy becomes one of the block.
  for (size_t before = 0; std::exchange(before, variables.size()) != variables.size();)
    erase_if(variables, [&](AllocaInst *variable) { return read_in_place(*variable, block); });
}

} // namespace falx::codegen
