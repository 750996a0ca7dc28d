#include "codegen/calls/dispatch.hpp"

#include "codegen/calls/known_tables.hpp"
#include "codegen/calls/recursion.hpp"
#include "codegen/calls/target_list.hpp"
#include "codegen/passes/failures.hpp"
#include "codegen/passes/flatten.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr char unknown_class[] =
    "it uses an object whose class has no code for devices. Check that the object has been constructed, and "
    "compile the file that defines its virtual functions with falx++.";
constexpr char unknown_function[] =
    "it calls through a pointer that leads to no function for devices. Check the pointer and its type, and "
    "compile the file that takes the function's address with falx++.";

int64_t number_in(const Value *constant) { return cast<ConstantInt>(constant)->getSExtValue(); }

Constant *at_offset(Constant *start, int64_t bytes) {
  LLVMContext &context = start->getContext();
  return ConstantExpr::getInBoundsGetElementPtr(Type::getInt8Ty(context), start,
                                                ConstantInt::getSigned(Type::getInt64Ty(context), bytes));
}

// A call goes to the function for which `subject` equals one of the values.
struct choices {
  Value *subject;
  MapVector<Function *, SmallVector<Constant *>> values;
  const char *otherwise = unknown_function;
};

class call_targets {
public:
  explicit call_targets(Module &module) : layout_(module.getDataLayout()) {
    const GlobalVariable *list = module.getNamedGlobal(target_list);
    if (!list) return;
    for (const Value *pair : list->getInitializer()->operand_values()) {
      auto *address = cast<Constant>(cast<User>(pair)->getOperand(0));
      if (Value *contents = cast<User>(pair)->getOperand(1); isa<Function>(contents))
        functions_[address] = cast<Function>(contents);
      else
        tables_[address] = cast<GlobalVariable>(contents);
    }
  }

  // Null unless the callee is known.
  Function *known_callee(const CallInst &call) const {
    Value *callee = call.getCalledOperand();
    int64_t offset = 0;
    if (calls(*callee, builtin::virtual_function))
      offset = number_in(cast<CallInst>(callee)->getArgOperand(2));
    if (calls(*callee, builtin::virtual_function) || calls(*callee, builtin::member_function))
      callee = cast<CallInst>(callee)->getArgOperand(0);
    Function *found = functions_.lookup(callee);
    if (!found) found = dyn_cast_or_null<Function>(known_word(*callee, offset));
    return found && suits(call, *found) ? found : nullptr;
  }

  // What a table holds at that distance from the pointer, or null if the pointer is not known.
  Constant *known_word(Value &pointer, int64_t distance) const {
    int64_t offset = 0;
    GlobalVariable *words = tables_.lookup(GetPointerBaseWithConstantOffset(&pointer, offset, layout_));
    return words ? word_at(*words, offset + distance) : nullptr;
  }

  choices choices_of(const CallInst &call) const {
    choices found{call.getCalledOperand()};
    const auto add = [&](Constant *callee, Constant *value) {
      if (auto *function = dyn_cast_or_null<Function>(callee); function && suits(call, *function))
        found.values[function].push_back(value);
    };
    auto *lookup = dyn_cast<CallInst>(found.subject);
    if (calls(*found.subject, builtin::virtual_function)) {
      found = {.subject = lookup->getArgOperand(0), .otherwise = unknown_class};
      for_each_word(lookup->getArgOperand(1), number_in(lookup->getArgOperand(2)), add);
    } else if (GlobalVariable *array = constant_array_behind(*found.subject)) {
      // The index picks the function, and the array is not read.
      found.subject = cast<LoadInst>(found.subject)->getPointerOperand();
      for (uint64_t offset = 0; offset < layout_.getTypeAllocSize(array->getValueType());
           offset += table_word_bytes)
        add(functions_.lookup(ConstantFoldLoadFromConst(array->getInitializer(), found.subject->getType(),
                                                        APInt(64, offset), layout_)),
            at_offset(array, static_cast<int64_t>(offset)));
    } else {
      if (calls(*found.subject, builtin::member_function)) {
        found.subject = lookup->getArgOperand(0);
        for (const auto &[address, words] : tables_)
          if (!points_of(*words, lookup->getArgOperand(1)).empty())
            for (int64_t offset = 0; Constant *word = word_at(*words, offset); offset += table_word_bytes)
              add(word, at_offset(cast<Constant>(address), offset));
      }
      SmallVector<const Value *> sources;
      getUnderlyingObjects(found.subject, sources);
      const bool is_closed = all_of(sources, IsaPred<GlobalValue, ConstantData>);
      for (const auto &[address, function] : functions_)
        if (!is_closed || is_contained(sources, address)) add(function, cast<Constant>(address));
    }
    return found;
  }

  // Gives `use` the word at that distance from each address point of the class, or of any, and the point.
  void for_each_word(const Value *class_key, int64_t distance,
                     function_ref<void(Constant *, Constant *)> use) const {
    for (const auto &[address, words] : tables_) {
      for (const int64_t point : points_of(*words, class_key))
        if (Constant *word = word_at(*words, point + distance))
          use(word, at_offset(cast<Constant>(address), point));
    }
  }

  // Gives `use` the result of a lookup of an offset for each address point that has one, and the point.
  void for_each_offset(const CallInst &lookup, function_ref<void(Constant *, Constant *)> use) const {
    if (calls(lookup, builtin::table_offset))
      return for_each_word(nullptr, number_in(lookup.getArgOperand(1)), [&](Constant *word, Constant *point) {
        if (!isa<Function>(word))
          use(ConstantFoldCastOperand(Instruction::PtrToInt, word, lookup.getType(), layout_), point);
      });
    for (const auto &[address, words] : tables_) {
      SmallVector<MDNode *> notes;
      words->getMetadata(cast_note, notes);
      for (const MDNode *note : notes) {
        const auto field = [&](unsigned index) {
          return mdconst::extract<ConstantInt>(note->getOperand(index));
        };
        if (field(0) == lookup.getArgOperand(1) && field(1) == lookup.getArgOperand(2))
          use(field(3), at_offset(cast<Constant>(address), number_in(field(2))));
      }
    }
  }

private:
  static SmallSetVector<int64_t, 4> points_of(const GlobalVariable &words, const Value *class_key) {
    SmallVector<MDNode *> notes;
    words.getMetadata(LLVMContext::MD_type, notes);
    SmallSetVector<int64_t, 4> points;
    for (const MDNode *note : notes)
      if (!class_key || mdconst::extract<ConstantInt>(note->getOperand(1)) == class_key)
        points.insert(mdconst::extract<ConstantInt>(note->getOperand(0))->getSExtValue());
    return points;
  }

  static Constant *word_at(GlobalVariable &words, int64_t offset) {
    return offset < 0 ? nullptr : words.getInitializer()->getAggregateElement(offset / table_word_bytes);
  }

  // One that only fails may have been declared with no parameters.
  static bool suits(const CallInst &call, const Function &function) {
    return always_fails(function) || (call.getFunctionType() == function.getFunctionType() &&
                                      all_of(function.args(), [&](const Argument &each) {
                                        return each.hasByValAttr() == call.isByValArgument(each.getArgNo());
                                      }));
  }

  static GlobalVariable *constant_array_behind(Value &pointer) {
    auto *load = dyn_cast<LoadInst>(&pointer);
    auto *array = load ? dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
    return array && array->isConstant() && array->hasInitializer() && load->getAlign() >= table_word_bytes
               ? array
               : nullptr;
  }

  const DataLayout &layout_;
  MapVector<Value *, Function *> functions_; // by their addresses
  MapVector<Value *, GlobalVariable *> tables_;
};

SmallVector<CallInst *> indirect_calls(Module &module) {
  SmallVector<CallInst *> found;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && !isa<Function, InlineAsm>(call->getCalledOperand()))
        found.push_back(call);
  return found;
}

// Returns the result, which has no value if the callee only fails.
Value *call_directly(IRBuilder<> &builder, const CallInst &call, Function &callee) {
  if (call.getFunctionType() != callee.getFunctionType()) {
    SmallVector<Value *> unused;
    for (Type *type : callee.getFunctionType()->params()) unused.push_back(PoisonValue::get(type));
    builder.CreateCall(&callee, unused);
    return call.getType()->isVoidTy() ? nullptr : PoisonValue::get(call.getType());
  }
  CallInst *direct = builder.CreateCall(&callee, SmallVector<Value *>(call.args()));
  direct->setAttributes(call.getAttributes());
  return direct;
}

void replace(CallInst &call, Value *result) {
  if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(result);
  Value *callee = call.getCalledOperand();
  call.eraseFromParent();
  if (!isa<Function>(callee)) RecursivelyDeleteTriviallyDeadInstructions(callee);
}

// The element of a constant array is told by its offset, which leaves no use of the array.
Value *is_equal(IRBuilder<> &builder, Value *subject, Constant *value) {
  auto *element = dyn_cast<GEPOperator>(subject);
  int64_t offset = 0;
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  if (element && element->getPointerOperand() == GetPointerBaseWithConstantOffset(value, offset, layout))
    return builder.CreateICmpEQ(emitGEPOffset(&builder, layout, element), builder.getInt64(offset));
  return builder.CreateICmpEQ(subject, value);
}

// Replaces the instruction with what `make` gives for the case that `subject` is one of, or for none. Each
// test is a branch of its own, as LLVM takes minutes over a long chain of selects.
template <class Case>
void expand(CallInst &old, Value *subject, const MapVector<Case *, SmallVector<Constant *>> &cases,
            function_ref<Value *(IRBuilder<> &, Case *)> make) {
  BasicBlock *before = old.getParent();
  BasicBlock *after = before->splitBasicBlock(&old);
  before->getTerminator()->eraseFromParent();
  const auto new_block = [&] { return BasicBlock::Create(old.getContext(), "", old.getFunction(), after); };
  IRBuilder<> builder(&old);
  PHINode *result = old.getType()->isVoidTy() ? nullptr : builder.CreatePHI(old.getType(), cases.size());
  const auto fill = [&](BasicBlock *block, Case *which) {
    builder.SetInsertPoint(block);
    Value *own = make(builder, which);
    if (block->getTerminator()) return;
    if (result) result->addIncoming(own, block);
    builder.CreateBr(after);
  };
  for (const auto &[which, values] : cases) {
    BasicBlock *chosen = new_block();
    fill(chosen, which);
    for (Constant *value : values) {
      builder.SetInsertPoint(std::exchange(before, new_block()));
      builder.CreateCondBr(is_equal(builder, subject, value), chosen, before);
    }
  }
  fill(before, nullptr);
  replace(old, result);
  if (result && pred_empty(after)) {
    result->replaceAllUsesWith(PoisonValue::get(result->getType()));
    result->eraseFromParent();
  }
}

void expand_call(CallInst &call, const choices &all) {
  expand<Function>(call, all.subject, all.values, [&](IRBuilder<> &builder, Function *callee) -> Value * {
    if (callee) return call_directly(builder, call, *callee);
    fail_here(builder, all.otherwise);
    return nullptr;
  });
}

// The list leaves out the tables in which all offsets to the top are zero.
void expand_offset(CallInst &lookup, const call_targets &targets) {
  MapVector<Constant *, SmallVector<Constant *>> points;
  targets.for_each_offset(lookup,
                          [&](Constant *offset, Constant *point) { points[offset].push_back(point); });
  Constant *zero = Constant::getNullValue(lookup.getType());
  const bool is_to_top =
      calls(lookup, builtin::table_offset) && number_in(lookup.getArgOperand(1)) == offset_to_top;
  if (is_to_top) points.erase(zero);
  expand<Constant>(lookup, lookup.getArgOperand(0), points,
                   [&](IRBuilder<> &builder, Constant *offset) -> Value * {
                     if (!offset && !is_to_top) fail_here(builder, unknown_class);
                     return offset ? offset : zero;
                   });
}

SmallVector<CallInst *> offset_lookups(const Module &module) {
  SmallVector<CallInst *> found = calls_of(module, builtin::table_offset);
  append_range(found, calls_of(module, builtin::cast_offset));
  return found;
}

// Without the merging of blocks and calls that LLVM's simplifycfg would do.
void fold_branches(kernel_module &kernel) {
  for (bool changed = true; std::exchange(changed, false);) {
    kernel.run("function(sroa,early-cse,instsimplify)");
    for (Function &function : kernel.module())
      if (!function.isDeclaration()) changed |= removeUnreachableBlocks(function);
  }
  kernel.run("globaldce");
}

bool resolve_known(kernel_module &kernel) {
  Module &module = kernel.module();
  fold_branches(kernel);
  forward_table_pointers(module);
  const call_targets targets(module);
  bool changed = false;
  for (CallInst *call : indirect_calls(module))
    if (Function *callee = targets.known_callee(*call)) {
      IRBuilder<> builder(call);
      replace(*call, call_directly(builder, *call, *callee));
      changed = true;
    }
  for (CallInst *lookup : offset_lookups(module))
    if (isa<Constant>(lookup->getArgOperand(0))) {
      expand_offset(*lookup, targets);
      changed = true;
    }
  return changed;
}

} // namespace

void dispatch_calls(kernel_module &kernel, Function &entry) {
  Module &module = kernel.module();
  if (!module.getNamedGlobal(target_list) && indirect_calls(module).empty() && offset_lookups(module).empty())
    return;
  // A function that is passed itself would go on for ever.
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds && resolve_known(kernel); ++round)
    flatten_everywhere(kernel, entry);

  const call_targets targets(module);
  bool multiplies = false;
  for (CallInst *call : indirect_calls(module)) {
    const choices all = targets.choices_of(*call);
    multiplies |= all.values.size() > 1;
    expand_call(*call, all);
  }
  for (CallInst *lookup : offset_lookups(module)) expand_offset(*lookup, targets);
  if (GlobalVariable *list = module.getNamedGlobal(target_list)) list->eraseFromParent();
  fold_branches(kernel);
  if (multiplies) share_large_functions(kernel, entry);
  flatten_everywhere(kernel, entry);
  fold_branches(kernel);
}

} // namespace falx::codegen
