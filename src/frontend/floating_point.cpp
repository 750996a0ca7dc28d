#include "frontend/floating_point.hpp"

#include <llvm/ADT/FloatingPointMode.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::frontend {
namespace {

using namespace llvm;

Value *make_instruction(IRBuilder<> &builder, unsigned opcode, ConstrainedFPIntrinsic &call,
                        ArrayRef<Value *> operands) {
  if (const auto *comparison = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
    return builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
  if (Instruction::isCast(opcode))
    return builder.CreateCast(static_cast<Instruction::CastOps>(opcode), operands[0], call.getType());
  return builder.CreateNAryOp(opcode, operands);
}

Value *make_plain(ConstrainedFPIntrinsic &call) {
  IRBuilder<> builder(&call);
  if (isa<FPMathOperator>(call)) builder.setFastMathFlags(call.getFastMathFlags());
  const SmallVector<Value *> operands(call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
  switch (call.getIntrinsicID()) {
#define INSTRUCTION(name, count, rounds, constrained)                                                        \
  case Intrinsic::constrained: return make_instruction(builder, Instruction::name, call, operands);
#define FUNCTION(name, count, rounds, constrained)                                                           \
  case Intrinsic::constrained: return builder.CreateIntrinsic(call.getType(), Intrinsic::name, operands);
#include <llvm/IR/ConstrainedOps.def> // NOLINT(bugprone-branch-clone)
  default: llvm_unreachable("the list has every constrained operation");
  }
}

// Clang computes a product in line, and calls the library if both parts are NaN:
//
//   %real = fsub (fmul %a, %c), (fmul %b, %d)     ...     phi [%real, ...], [%real_from_library, ...]
void clear_contraction(const CallInst &library_call) {
  const BasicBlock *merge = library_call.getParent()->getSingleSuccessor();
  if (!merge) return;
  for (const PHINode &part : merge->phis())
    for (Value *incoming : part.incoming_values()) {
      auto *sum = dyn_cast<BinaryOperator>(incoming);
      if (!sum || !isa<FPMathOperator>(sum)) continue;
      sum->setHasAllowContract(false);
      for (Value *term : sum->operand_values())
        if (auto *product = dyn_cast<BinaryOperator>(term)) product->setHasAllowContract(false);
    }
}

} // namespace

void assume_default_environment(Module &device) {
  for (Function &function : device) {
    const bool reads_rounding = function.getIntrinsicID() == Intrinsic::get_rounding;
    if (!reads_rounding && !function.isConstrainedFPIntrinsic()) continue;
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = cast<CallInst>(user);
      call->replaceAllUsesWith(
          reads_rounding
              ? ConstantInt::get(call->getType(), static_cast<int>(RoundingMode::NearestTiesToEven))
              : make_plain(cast<ConstrainedFPIntrinsic>(*call)));
      call->eraseFromParent();
    }
  }
}

void keep_complex_products_apart(Module &device) {
  for (const char *name : {"__mulsc3", "__muldc3"})
    if (const Function *multiply = device.getFunction(name))
      for (const User *user : multiply->users())
        if (const auto *call = dyn_cast<CallInst>(user)) clear_contraction(*call);
}

} // namespace falx::frontend
