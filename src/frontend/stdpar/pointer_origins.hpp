// Traces the pointers of an algorithm's kernel back to its argument block.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include <deque>
#include <map>

namespace falx::frontend {

// Memory that the kernel reaches: its argument block, a global variable, or what a pointer at a fixed offset
// in another such object leads to.
struct memory_object {
  memory_object *parent = nullptr;
  int64_t offset = 0;                       // of the pointer in the parent
  llvm::GlobalVariable *variable = nullptr; // in the device's module
  llvm::SmallSetVector<llvm::LoadInst *, 2> pointer_loads;
  bool shares_loads = false; // one of those may give another pointer, or an integer

  // Its users set these.
  int64_t begin = INT64_MAX, end = INT64_MIN; // of the bytes that it reads at fixed offsets
  bool is_indexed = false, is_written = false;
  bool escapes = false; // its address is compared or stored
  bool is_copied = false;
  int64_t block_offset = 0; // where offset 0 of its copy is
};

struct origin {
  enum class kind : uint8_t { object, own, constant, unknown }; // `own` is private, local or scratch memory

  kind what;
  memory_object *object = nullptr;
  std::optional<int64_t> offset;
};

class pointer_origins {
public:
  // Both functions are flattened. `item` is null unless the kernel is over a range.
  pointer_origins(const llvm::Module &host, llvm::Function &entry, llvm::Function *item);

  // All that the pointer may be. A null pointer has none.
  llvm::SmallVector<origin> of(llvm::Value *pointer);

  std::deque<memory_object> objects; // the argument block first, and each after its parent
  std::string refusal;               // if it has met what has another meaning on a device

private:
  llvm::SmallVector<origin> of_base(llvm::Value *base);
  llvm::SmallVector<origin> of_global(llvm::GlobalValue &global);
  llvm::SmallVector<origin> of_load(llvm::LoadInst &load);

  const llvm::Module &host_;
  llvm::Value *block_, *context_;
  std::map<std::pair<const void *, int64_t>, memory_object *> known_; // by parent or variable, and offset
  llvm::DenseMap<llvm::LoadInst *, llvm::SmallVector<origin>> loads_;
};

} // namespace falx::frontend
