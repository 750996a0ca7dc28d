#include "codegen/spirv/imports.hpp"

#include "codegen/compile.hpp"
#include "codegen/passes/undefined_functions.hpp"
#include "codegen/spirv/instructions.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

unsigned space_of(const Value *pointer) {
  const Value *object = getUnderlyingObject(pointer, 0);
  const unsigned space = object->getType()->getPointerAddressSpace();
  return space == generic_space ? global_space : space;
}

Value *cast_pointer(IRBuilder<> &builder, Value *pointer, unsigned space, bool one_space) {
  if (one_space) // no cast leads from one named space to another
    pointer = builder.CreateIntToPtr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()),
                                     builder.getPtrTy(space == generic_space ? global_space : space));
  return builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(space));
}

void check_parameters(const Function &imported) {
  const auto is_scalar = [](const Type *type) {
    return type->isVoidTy() || type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
           (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
  };
  if (imported.isVarArg() || !all_of(imported.getFunctionType()->subtypes(), is_scalar) ||
      any_of(imported.args(), [](const Argument &each) { return each.hasPointeeInMemoryValueAttr(); }))
    throw compile_error("it calls the OpenCL C function '" + imported.getName().str() +
                        "', which may take and return only pointers, integers, float and double");
}

// Returns the declaration that the call now has. `typed` is that of an earlier call, if any.
Function *retype(CallInst &call, Function *typed, bool one_space) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments;
  SmallVector<Type *> parameters;
  for (Value *each : call.args()) {
    arguments.push_back(
        each->getType()->isPointerTy()
            ? cast_pointer(builder, each, one_space ? private_space : space_of(each), one_space)
            : each);
    parameters.push_back(arguments.back()->getType());
  }
  Type *result = call.getType()->isPointerTy() ? builder.getPtrTy(one_space ? private_space : global_space)
                                               : call.getType();
  FunctionType *type = FunctionType::get(result, parameters, false);
  const auto &original = cast<Function>(*call.getCalledOperand());
  if (!typed) {
    typed = Function::Create(type, GlobalValue::ExternalLinkage, "", call.getModule());
    typed->copyMetadata(&original, 0);
  } else if (typed->getFunctionType() != type) {
    throw compile_error("it passes pointers of different address spaces to the OpenCL C function '" +
                        original.getName().str() + "'");
  }
  CallInst *replacement = builder.CreateCall(typed, arguments);
  for (unsigned index = 0; index < call.arg_size(); ++index)
    for (const Attribute::AttrKind extension : {Attribute::SExt, Attribute::ZExt})
      if (original.hasParamAttribute(index, extension)) typed->addParamAttr(index, extension);
  call.replaceAllUsesWith(result->isPointerTy() ? cast_pointer(builder, replacement, generic_space, one_space)
                                                : replacement);
  call.eraseFromParent();
  return typed;
}

} // namespace

void type_imports(Function &entry, bool one_space) {
  for (Function *imported : to_vector(make_pointer_range(entry.getParent()->functions()))) {
    if (!is_import(*imported)) continue;
    Function *typed = nullptr;
    for (User *user : to_vector(imported->users()))
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == imported) {
        check_parameters(*imported);
        typed = retype(*call, typed, one_space);
      }
    if (typed) typed->takeName(imported);
  }
}

} // namespace falx::codegen::spirv
