#include "codegen/passes/debug_notes.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr StringLiteral note_function = "falx.note";
// A bundle of llvm.assume is named after an attribute. No pass concludes anything from this one.
constexpr StringLiteral hidden_tag = "nest";

bool is_hidden_note(const Instruction &instruction) {
  const auto *assumption = dyn_cast<AssumeInst>(&instruction);
  return assumption && assumption->hasOperandBundles() &&
         assumption->getOperandBundleAt(0).getTagName() == hidden_tag;
}

CallInst *call_note(IRBuilder<> &builder, ArrayRef<Value *> arguments) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *callee = module.getFunction(note_function);
  if (!callee) {
    callee = Function::Create(FunctionType::get(builder.getVoidTy(), true), GlobalValue::ExternalLinkage,
                              note_function, module);
    // A debugger may read all memory at a statement.
    callee->setMemoryEffects(MemoryEffects::readOnly() | MemoryEffects::inaccessibleMemOnly());
    callee->addFnAttr(Attribute::NoMerge);
    callee->setDoesNotThrow();
  }
  return builder.CreateCall(callee, arguments);
}

} // namespace

CallInst *add_note(IRBuilder<> &builder, note kind, ArrayRef<Value *> operands) {
  SmallVector<Value *> arguments = {builder.getInt32(static_cast<uint32_t>(kind))};
  append_range(arguments, operands);
  return call_note(builder, arguments);
}

std::optional<note> note_kind(const Value &value) {
  if (!calls(value, note_function)) return std::nullopt;
  return static_cast<note>(cast<ConstantInt>(cast<CallInst>(value).getArgOperand(0))->getZExtValue());
}

void hide_notes(Module &module) {
  for (CallInst *call : calls_of(module, note_function)) {
    SmallVector<OperandBundleDef> bundles;
    for (Value *argument : call->args()) bundles.emplace_back(hidden_tag.str(), argument);
    IRBuilder<> builder(call);
    builder.CreateAssumption(builder.getTrue(), bundles);
    call->eraseFromParent();
  }
}

void reveal_notes(Module &module) {
  for (CallInst *call : calls_of(module, "llvm.assume")) {
    if (!is_hidden_note(*call)) continue;
    const SmallVector<Value *> arguments(drop_begin(call->data_ops()));
    // LLVM drops an assumption's use of a variable that it promotes.
    if (IRBuilder<> builder(call); none_of(arguments, IsaPred<UndefValue>)) call_note(builder, arguments);
    call->eraseFromParent();
  }
}

SmallPtrSet<const Value *, 32> kept_by_notes(Function &function) {
  SmallPtrSet<const Value *, 32> kept;
  if (none_of(instructions(function), is_hidden_note)) return kept;
  ValueToValueMapTy copies;
  Function &trial = *CloneFunction(&function, copies);
  for (Instruction &each : make_early_inc_range(instructions(trial)))
    if (is_hidden_note(each)) each.eraseFromParent();
  {
    FunctionAnalysisManager analyses;
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return DominatorTreeAnalysis(); });
    analyses.registerPass([] { return PostDominatorTreeAnalysis(); });
    ADCEPass().run(trial, analyses);
  }
  for (const Instruction &each : instructions(function))
    if (!copies.lookup(&each)) kept.insert(&each);
  trial.eraseFromParent();
  return kept;
}

} // namespace falx::codegen
