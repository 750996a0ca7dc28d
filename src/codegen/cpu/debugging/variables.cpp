#include "codegen/cpu/debugging/variables.hpp"

#include "codegen/passes/debug_notes.hpp"
#include "codegen/passes/debug_positions.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr StringLiteral variable_table = "falx.variables";
constexpr StringLiteral holds_mirrors = "falx.hold_mirrors";
// A larger array stays in memory in any form, and its mirror would double the kernel's private memory.
constexpr uint64_t most_mirrored_bytes = 4096;

// All mirrors of a function are parts of one variable.
class mirror_block {
public:
  explicit mirror_block(Function &function) : function_(function) {}

  Value *add(uint64_t bytes, Align alignment) {
    Type *byte = Type::getInt8Ty(function_.getContext());
    if (!block_) {
      block_ = make_variable(function_, byte);
      IRBuilder<> builder(block_->getNextNode());
      call_named(builder, holds_mirrors, builder.getVoidTy(), block_)
          ->getCalledFunction()
          ->setOnlyAccessesInaccessibleMemory();
    }
    const uint64_t offset = alignTo(end_, alignment);
    end_ = offset + bytes;
    block_->setAllocatedType(ArrayType::get(byte, end_));
    block_->setAlignment(std::max(block_->getAlign(), alignment));
    return IRBuilder<>(block_->getNextNode()).CreateConstInBoundsGEP1_64(byte, block_, offset);
  }

  bool is(const Value &variable) const { return &variable == block_; }

private:
  Function &function_;
  AllocaInst *block_ = nullptr;
  uint64_t end_ = 0;
};

void note_variable(DbgVariableRecord &record, Value *address, DIExpression *path) {
  IRBuilder<> builder(record.getMarker()->MarkedInstr);
  builder.SetCurrentDebugLocation(record.getDebugLoc());
  NamedMDNode &table = *record.getModule()->getOrInsertNamedMetadata(variable_table);
  add_note(builder, note::variable, {builder.getInt32(table.getNumOperands()), address});
  table.addOperand(MDTuple::get(builder.getContext(), {record.getVariable(), path}));
}

// In bytes from the variable's start. It is empty unless the record has those bytes as they are.
std::optional<uint64_t> offset_of_value(const DbgVariableRecord &record) {
  const auto part = record.getExpression()->getFragmentInfo();
  if (record.isKillLocation() || record.hasArgList() || record.getExpression()->isComplex() ||
      !record.isDbgValue() || (part && part->OffsetInBits % 8 != 0))
    return std::nullopt;
  return part ? part->OffsetInBits / 8 : 0;
}

void note_values(ArrayRef<DbgVariableRecord *> records, mirror_block &mirrors) {
  if (!all_of(records, [](const DbgVariableRecord *each) { return offset_of_value(*each); })) return;
  const DataLayout &layout = records.front()->getModule()->getDataLayout();
  uint64_t bytes = records.front()->getVariable()->getSizeInBits().value_or(0) / 8;
  for (const DbgVariableRecord *each : records)
    bytes = std::max<uint64_t>(bytes, offset_of_value(*each).value_or(0) +
                                          layout.getTypeStoreSize(each->getValue()->getType()));
  Value *mirror = mirrors.add(bytes, Align(8));
  note_variable(*records.front(), mirror, DIExpression::get(mirror->getContext(), {}));
  for (DbgVariableRecord *each : records) {
    IRBuilder<> builder(each->getMarker()->MarkedInstr);
    Value *part = builder.CreateConstGEP1_64(builder.getInt8Ty(), mirror, offset_of_value(*each).value_or(0));
    add_note(builder, note::store, {part, each->getValue()});
  }
}

bool is_shown(const DILocalVariable &variable) {
  return is_programs_own(*variable.getScope()->getSubprogram()) && !variable.getName().empty() &&
         (!variable.isArtificial() || variable.isParameter());
}

// How a function uses a variable whose address stays in it.
struct variable_uses {
  SetVector<Instruction *> pointers; // the variable comes first
  SmallVector<Instruction *> writes;
  SmallVector<Use *> by_notes;
};

std::optional<variable_uses> uses_of(AllocaInst &variable) {
  const auto is_only_target = [&](const Value *pointer) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    return objects.size() == 1;
  };
  variable_uses found;
  found.pointers.insert(&variable);
  for (size_t next = 0; next < found.pointers.size(); ++next)
    for (Use &use : found.pointers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      const bool writes = isa<StoreInst>(user) ? use.getOperandNo() == StoreInst::getPointerOperandIndex()
                                               : isa<MemIntrinsic>(user) && use.getOperandNo() == 0;
      if (user->isVolatile() || (writes && !is_only_target(use))) return std::nullopt;
      if (writes)
        found.writes.push_back(user);
      else if (note_kind(*user))
        found.by_notes.push_back(&use);
      else if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        found.pointers.insert(user);
      else if (!isa<LoadInst, ICmpInst, MemIntrinsic, LifetimeIntrinsic>(user))
        return std::nullopt;
    }
  return found;
}

class mirror_maker {
public:
  explicit mirror_maker(Function &function) : function_(function), block_(function) {}

  // Returns whether it found any variable that needs a mirror and can have one.
  bool mirror_all() {
    mirrors_.clear();
    SmallVector<AllocaInst *> variables;
    for (Instruction &each : function_.getEntryBlock())
      if (auto *variable = dyn_cast<AllocaInst>(&each); variable && !block_.is(each))
        variables.push_back(variable);
    // The note of a copy makes its source need one too.
    while (count_if(variables, [&](AllocaInst *each) { return mirror(*each); }) > 0) continue;
    return !mirrors_.empty();
  }

private:
  bool mirror(AllocaInst &variable) {
    const std::optional<TypeSize> bytes = variable.getAllocationSize(function_.getDataLayout());
    const std::optional<variable_uses> uses = uses_of(variable);
    if (!uses || uses->by_notes.empty() || !bytes || *bytes > most_mirrored_bytes) return false;
    const auto [known, is_new] = mirrors_.try_emplace(&variable);
    if (is_new) known->second = block_.add(*bytes, variable.getAlign());

    DenseMap<Value *, Value *> mirrored = {{&variable, known->second}};
    SmallVector<WeakTrackingVH> pointers;
    for (Instruction *pointer : drop_begin(uses->pointers)) {
      Instruction *copy = pointer->clone();
      copy->insertBefore(pointer->getIterator());
      mirrored[pointer] = copy;
      pointers.append({pointer, copy});
    }
    for (Instruction *pointer : drop_begin(uses->pointers))
      for (Use &operand : cast<User>(mirrored[pointer])->operands())
        operand.set(mirrored.lookup_or(operand.get(), operand.get()));
    for (Use *use : uses->by_notes) use->set(mirrored[use->get()]);
    if (is_new)
      for (Instruction *write : uses->writes) note_write(*write, mirrored);
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(pointers);
    return true;
  }

  static void note_write(Instruction &write, const DenseMap<Value *, Value *> &mirrored) {
    IRBuilder<> builder(write.getNextNode());
    if (auto *store = dyn_cast<StoreInst>(&write))
      add_note(builder, note::store, {mirrored.at(store->getPointerOperand()), store->getValueOperand()});
    else
      add_note(builder, isa<MemSetInst>(write) ? note::fill : note::copy,
               {mirrored.at(write.getOperand(0)), write.getOperand(1), write.getOperand(2)});
  }

  Function &function_;
  mirror_block block_;
  DenseMap<const AllocaInst *, WeakVH> mirrors_;
};

} // namespace

void note_variables(Module &module) {
  for (Function &function : module) {
    MapVector<DebugVariableAggregate, SmallVector<DbgVariableRecord *>> variables;
    for (Instruction &each : instructions(function))
      for (DbgVariableRecord &record : filterDbgVars(each.getDbgRecordRange()))
        if (is_shown(*record.getVariable())) variables[DebugVariableAggregate(&record)].push_back(&record);
    mirror_block mirrors(function);
    for (const auto &[variable, records] : variables) {
      DbgVariableRecord &first = *records.front();
      if (first.isDbgDeclare() && !first.isKillLocation() && !first.getExpression()->isFragment())
        note_variable(first, first.getAddress(), first.getExpression());
      else
        note_values(records, mirrors);
    }
    for (Instruction &each : instructions(function)) each.dropDbgRecords();
  }
}

void mirror_variables(kernel_module &kernel) {
  std::vector<mirror_maker> makers;
  for (Function &function : kernel.module())
    if (!function.isDeclaration()) makers.emplace_back(function);
  // Once a pointer variable is in a register, what it points to can follow.
  while (count_if(makers, std::mem_fn(&mirror_maker::mirror_all)) > 0) kernel.run("function(sroa)");
}

std::pair<DILocalVariable *, DIExpression *> noted_variable(const Instruction &call) {
  const MDNode &row = *call.getModule()
                           ->getNamedMetadata(variable_table)
                           ->getOperand(cast<ConstantInt>(note_operand(call, 0))->getZExtValue());
  return {cast<DILocalVariable>(row.getOperand(0)), cast<DIExpression>(row.getOperand(1))};
}

void release_mirrors(Module &module) {
  for (CallInst *call : calls_of(module, holds_mirrors)) call->eraseFromParent();
}

} // namespace falx::codegen
