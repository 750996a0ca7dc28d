// Builds the code of a gang from that of a work-item. An exact value becomes its base, a scalar; any other
// becomes a vector. A block runs only if some lane is active, so uniform operations need no mask.
#pragma once

#include "codegen/cpu/vectoriser/gang.hpp"
#include "codegen/cpu/vectoriser/shapes.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

class gang_builder : public llvm::IRBuilder<> {
public:
  using values = llvm::ArrayRef<llvm::Value *>;
  using emitter = llvm::function_ref<llvm::Value *()>;

  // `prologue` is the new entry block.
  gang_builder(llvm::BasicBlock &prologue, const gang_analysis &shapes, const vector_unit &unit);

  const gang_analysis &shapes;
  const vector_unit &unit;
  const unsigned lanes;
  llvm::Value *mask = nullptr; // of the active lanes
  bool is_rare = false;        // here, small code matters more than fast code

  // The forms of one of the work-item's values.
  void define(const llvm::Value &old, llvm::Value *built) { built_[&old] = built; }
  llvm::Value *base(llvm::Value *old) const;
  llvm::Value *vector(llvm::Value *old);
  llvm::Value *in_first_active_lane(llvm::Value *old);
  llvm::Value *in_last_active_lane(llvm::Value *old);

  // An aggregate becomes an aggregate of vectors.
  llvm::Type *vector_type(llvm::Type *type) const;
  static unsigned field_count(llvm::Type *aggregate);
  llvm::Value *broadcast(llvm::Value *scalar);
  llvm::Value *ramp(llvm::Value *base, int64_t stride);
  llvm::Value *advanced(llvm::Value *base, int64_t distance);
  llvm::Value *blend(llvm::Value *choice, llvm::Value *chosen, llvm::Value *other);
  // Inserts a copy of the instruction with other operands.
  llvm::Instruction *repeat(const llvm::Instruction &old, values operands);

  bool is_full() const {
    return llvm::isa<llvm::Constant>(mask) && llvm::cast<llvm::Constant>(mask)->isAllOnesValue();
  }
  llvm::Value *bits_of(llvm::Value *flags) { return CreateBitCast(flags, getIntNTy(lanes)); }
  llvm::Value *holds_in_active_lanes(llvm::Value *flags);

  llvm::BasicBlock *new_block(const llvm::Twine &name = "") const;
  llvm::AllocaInst *new_variable(llvm::Type *type) const;
  // Emits `condition ? usual() : otherwise()`. Both may return null.
  llvm::Value *choose(llvm::Value *condition, emitter usual, emitter otherwise);
  // The same, on whether all lanes are active.
  llvm::Value *if_full(emitter full, emitter partial);

  // Runs `body` on the elements of the vectors in each active lane, and collects what it returns. An operand
  // that is a scalar is passed as it is. `is_brief` is for bodies that are no larger than a loop's overhead.
  llvm::Value *for_each_lane(values operands, llvm::Type *result, bool is_brief,
                             llvm::function_ref<llvm::Value *(values)> body);
  // Memory on the stack that holds the vector until the next call with the same `number`.
  llvm::Value *spill(llvm::Value *vector, unsigned number = 0);

private:
  llvm::Value *in_lane(llvm::Value *old, llvm::Value *lane);
  llvm::Value *element(llvm::Value *vector, llvm::Value *lane);
  llvm::Value *loop_over_lanes(values operands, llvm::Type *result,
                               llvm::function_ref<llvm::Value *(values)> body);

  llvm::BasicBlock &prologue_;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> built_;
  llvm::DenseMap<std::pair<llvm::Type *, unsigned>, llvm::AllocaInst *> spill_slots_;
};

// These return the new value, or null if the instruction has none.
llvm::Value *widen_operation(gang_builder &gang, llvm::Instruction &old);
llvm::Value *widen_builtin(gang_builder &gang, llvm::CallInst &old);
llvm::Value *widen_call(gang_builder &gang, llvm::CallInst &old);
llvm::Value *widen_access(gang_builder &gang, llvm::Instruction &old);
llvm::Value *widen_atomic(gang_builder &gang, llvm::Instruction &old);
llvm::Value *repeat_in_each_lane(gang_builder &gang, llvm::Instruction &old, bool is_brief);

// Whether the lanes are so close together that whole registers of memory serve them.
bool is_interleaved_access(const llvm::Instruction &access, int64_t stride, const vector_unit &unit);
bool has_vector_version(const llvm::CallInst &call);

} // namespace falx::codegen
