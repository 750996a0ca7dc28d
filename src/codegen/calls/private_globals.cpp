#include "codegen/calls/private_globals.hpp"

#include "codegen/calls/target_list.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// The noted globals, and the constants that are made from them.
SetVector<Constant *> varying_constants(Module &module) {
  SetVector<Constant *> found;
  for (GlobalVariable &variable : module.globals())
    if (variable.hasMetadata(host_address_note) || variable.hasMetadata(private_note))
      found.insert(&variable);
  for (size_t next = 0; next < found.size(); ++next)
    for (User *user : found[next]->users())
      if (auto *constant = dyn_cast<Constant>(user)) found.insert(constant);
  return found;
}

Value *argument_block(IRBuilder<> &builder) {
  return call_named(builder, builtin::arguments, builder.getPtrTy(), {});
}

// Each function that uses them then calls a builtin, for which it is inlined.
void inline_users(kernel_module &kernel, Function &entry) {
  for (Constant *each : varying_constants(kernel.module()))
    for (User *user : each->users())
      if (auto *instruction = dyn_cast<Instruction>(user)) {
        IRBuilder<> builder(instruction->getFunction()->getEntryBlock().getTerminator());
        argument_block(builder);
      }
  flatten_everywhere(kernel, entry);
  for (CallInst *call : calls_of(kernel.module(), builtin::arguments))
    if (call->use_empty()) call->eraseFromParent();
}

void initialise(IRBuilder<> &builder, Value *place, Align alignment, Constant &value) {
  if (isa<UndefValue>(value)) return;
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  if (!value.getType()->isAggregateType()) {
    builder.CreateAlignedStore(&value, place, alignment);
  } else if (value.isNullValue()) {
    builder.CreateMemSet(place, builder.getInt8(0), layout.getTypeAllocSize(value.getType()), alignment);
  } else {
    for (unsigned index = 0; Constant *part = value.getAggregateElement(index); ++index) {
      const int64_t offset =
          layout.getIndexedOffsetInType(value.getType(), {builder.getInt32(0), builder.getInt32(index)});
      initialise(builder, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), place, offset),
                 commonAlignment(alignment, offset), *part);
    }
  }
}

// One copy's contents may point to another, so all exist before any is filled in.
void copy_variables(Function &function, ArrayRef<Constant *> variables) {
  DenseMap<Constant *, AllocaInst *> copies;
  const auto is_here = [&](const Use &use) {
    const auto *user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &function;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    convertUsersOfConstantsToInstructions(variables, &function, false);
    for (Constant *each : variables) {
      if (none_of(each->uses(), is_here)) continue;
      auto &variable = cast<GlobalVariable>(*each);
      AllocaInst *&copy = copies[each];
      if (!copy) {
        copy = make_variable(function, variable.getValueType());
        copy->setAlignment(std::max(copy->getAlign(), variable.getAlign().valueOrOne()));
        IRBuilder<> builder(function.getContext());
        builder.SetInsertPointPastAllocas(&function);
        initialise(builder, copy, copy->getAlign(), *variable.getInitializer());
        changed = true;
      }
      each->replaceUsesWithIf(copy, is_here);
    }
  }
}

// Tests of one pointer become tests of one number against constants, which LLVM makes a switch.
void compare_distances(Constant &address, int64_t distance, function_ref<Value *(IRBuilder<> &)> anchor,
                       const DataLayout &layout) {
  for (User *user : to_vector(address.users())) {
    APInt offset(64, 0);
    if (auto *further = dyn_cast<GEPOperator>(user);
        further && isa<Constant>(user) && further->accumulateConstantOffset(layout, offset))
      compare_distances(*cast<Constant>(user), distance + offset.getSExtValue(), anchor, layout);
    auto *test = dyn_cast<ICmpInst>(user);
    if (!test || !test->isEquality() || isa<Constant>(test->getOperand(0))) continue;
    IRBuilder<> builder(test);
    Value *own = builder.CreatePtrToInt(test->getOperand(0), builder.getInt64Ty());
    test->replaceAllUsesWith(builder.CreateICmp(test->getPredicate(), builder.CreateSub(own, anchor(builder)),
                                                builder.getInt64(distance)));
    test->eraseFromParent();
  }
}

// As a number, of which no pass assumes anything.
void load_address(GlobalVariable &address) {
  const MDNode &note = *address.getMetadata(host_address_note);
  const auto field = [&](unsigned index) {
    return mdconst::extract<ConstantInt>(note.getOperand(index))->getSExtValue();
  };
  const auto load = [&](IRBuilder<> &builder) {
    return builder.CreateLoad(
        builder.getInt64Ty(),
        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), argument_block(builder), field(0)));
  };
  const bool has_anchor = note.getNumOperands() > 1;
  if (has_anchor) compare_distances(address, field(1), load, address.getDataLayout());
  convertUsersOfConstantsToInstructions({&address});
  replace_each_use(address, [&](Instruction &before) {
    IRBuilder<> builder(&before);
    Value *number = load(builder);
    return builder.CreateIntToPtr(has_anchor ? builder.CreateAdd(number, builder.getInt64(field(1))) : number,
                                  address.getType());
  });
}

} // namespace

void place_private_globals(kernel_module &kernel, Function &entry) {
  Module &module = kernel.module();
  if (varying_constants(module).empty()) return;
  inline_users(kernel, entry);
  SmallVector<Constant *> variables;
  SmallVector<GlobalVariable *> addresses;
  for (Constant *each : varying_constants(module))
    if (auto *variable = dyn_cast<GlobalVariable>(each); variable && variable->hasInitializer())
      variables.push_back(variable);
    else if (variable)
      addresses.push_back(variable);
  for (Function &function : module)
    if (!function.isDeclaration()) copy_variables(function, variables);
  kernel.run("function(sroa,early-cse)");
  for (GlobalVariable *address : addresses) load_address(*address);
  kernel.run("globaldce");
}

} // namespace falx::codegen
