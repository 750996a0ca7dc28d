#include "codegen/passes/messages.hpp"

#include "abi/launch_extras.hpp"
#include "codegen/kernel_module.hpp"
#include "codegen/passes/pointer_facts.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;

namespace {

Value *as_word(IRBuilder<> &builder, Value *value) {
  Type *type = value->getType();
  if (type->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  if (type->isIntegerTy()) return builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
  if (!type->isFloatingPointTy()) throw compile_error("it passes printf what is not a number or a pointer");
  return builder.CreateBitCast(builder.CreateFPCast(value, builder.getDoubleTy()), builder.getInt64Ty());
}

} // namespace

void lower_printf(Module &module) {
  for (CallInst *call : calls_of(module, "printf")) {
    IRBuilder<> builder(call);
    const unsigned count = call->arg_size() - 1;
    Value *words = make_variable(*call->getFunction(), ArrayType::get(builder.getInt64Ty(), count));
    bool has_pointers = false;
    for (const auto &[position, value] : enumerate(drop_begin(call->args()))) {
      has_pointers |= value->getType()->isPointerTy();
      builder.CreateStore(as_word(builder, value),
                          builder.CreateConstGEP1_64(builder.getInt64Ty(), words, position));
    }
    call->replaceAllUsesWith(
        call_named(builder, builtin::print, builder.getInt32Ty(),
                   {call->getArgOperand(0), builder.CreateAddrSpaceCast(words, builder.getPtrTy()),
                    builder.getInt32(count), builder.getInt1(has_pointers)}));
    call->eraseFromParent();
  }
}

bool lower_traps(Function &entry, uint64_t extras_offset) {
  const uint64_t offset = extras_offset + offsetof(launch_extras, messages);
  for (const char *name : {"llvm.trap", "llvm.debugtrap", "llvm.ubsantrap"})
    for (CallInst *trap : calls_of(*entry.getParent(), name)) {
      assert(trap->getFunction() == &entry && "the kernel is one function");
      IRBuilder<> builder(trap);
      Value *buffer = builder.CreateLoad(
          builder.getPtrTy(), builder.CreateConstGEP1_64(builder.getInt8Ty(), entry.getArg(0), offset));
      builder.CreateStore(
          builder.getInt32(1),
          builder.CreateConstGEP1_64(builder.getInt8Ty(), buffer, offsetof(message_buffer, failed)), true);
      BasicBlock *block = trap->getParent();
      block->splitBasicBlock(trap);
      block->getTerminator()->eraseFromParent();
      IRBuilder<>(block).CreateRetVoid();
    }
  removeUnreachableBlocks(entry);
  entry.removeFnAttr(Attribute::NoReturn);
  return any_of(instructions(entry),
                [&](const Instruction &each) { return offset_in(*entry.getArg(0), each) == offset; });
}

void find_extras(Module &module, uint64_t extras_offset) {
  for (CallInst *call : calls_of(module, builtin::extras)) {
    IRBuilder<> builder(call);
    Value *block = call_named(builder, builtin::arguments, builder.getPtrTy(), {});
    call->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, extras_offset));
    call->eraseFromParent();
  }
}

} // namespace falx::codegen
