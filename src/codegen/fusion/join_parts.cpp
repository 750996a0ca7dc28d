#include "codegen/fusion/join_parts.hpp"

#include "codegen/fusion/item_function.hpp"
#include "codegen/fusion/transfers.hpp"
#include "codegen/passes/debug_positions.hpp"
#include "codegen/passes/lane_order.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

using global_ids = std::array<Value *, 3>;

Value *in_arguments(IRBuilder<> &builder, uint64_t offset) {
  return builder.CreatePtrAdd(call_named(builder, builtin::arguments, builder.getPtrTy(), {}),
                              builder.getInt64(offset));
}

Value *own_size(IRBuilder<> &builder, const fused_part &part, Value *dimension) {
  Type *word = builder.getInt64Ty();
  return builder.CreateLoad(word,
                            builder.CreateInBoundsGEP(word, in_arguments(builder, part.own_size), dimension));
}

void inline_part(Function &item, const fused_part &part, const global_ids &ids, Instruction &next) {
  IRBuilder<> builder(&next);
  if (part.own_size) {
    rewrite_all(item, [&](IRBuilder<> &inside, Instruction &each) {
      return calls(each, builtin::global_size) ? own_size(inside, part, each.getOperand(0)) : nullptr;
    });
    SmallVector<Value *, 3> tests;
    for (const auto [dimension, id] : enumerate(ids))
      if (!isa<Constant>(id))
        tests.push_back(builder.CreateICmpULT(id, own_size(builder, part, builder.getInt32(dimension))));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateAnd(tests), &next, false));
  }
  CallInst *call = builder.CreateCall(&item, {in_arguments(builder, part.shift), ids[0], ids[1], ids[2]});
  complete_debug_positions(*item.getParent());
  InlineFunctionInfo unused;
  if (const InlineResult result = InlineFunction(*call, unused); !result.isSuccess())
    throw compile_error(std::string("a part cannot be inlined: ") + result.getFailureReason());
  item.eraseFromParent();
}

// An instruction that all other code follows, and one that follows all other code.
std::pair<Instruction *, Instruction *> open_ends(Function &function) {
  BasicBlock &start = function.getEntryBlock();
  for (Instruction &each : make_early_inc_range(start))
    if (isa<AllocaInst>(each) && &each != &start.front()) each.moveBefore(start.begin());
  start.splitBasicBlock(start.getFirstNonPHIOrDbgOrAlloca());

  BasicBlock *end = BasicBlock::Create(function.getContext());
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator()))
      ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(end));
  end->insertInto(&function);
  Type *result = function.getReturnType();
  return {start.getTerminator(),
          ReturnInst::Create(function.getContext(),
                             result->isVoidTy() ? nullptr : Constant::getNullValue(result), end)};
}

} // namespace

std::string export_part(kernel_module &part, Function &entry, launch_kind kind, StringRef name) {
  // The runtime has proved that no work-item touches what another writes.
  lower_lane_order(part.module());
  Function &item = extract_item_function(entry, kind, name);
  // Another kernel may reach the same memory as another type, or write what this one only reads.
  for (Instruction &each : instructions(item))
    for (const unsigned claim :
         {LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct, LLVMContext::MD_invariant_load})
      each.setMetadata(claim, nullptr);
  part.export_only({&entry, &item});
  part.run("globaldce");
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(part.module(), stream);
  return bitcode;
}

void join_parts(kernel_module &leader, Function &entry, const codegen_request &request,
                part_exporter exported) {
  Module &module = leader.module();
  const bool is_range = request.kernel.kind == launch_kind::range;
  const CallInst *loop = range_loop_of(module);
  if (is_range && !loop) throw compile_error("its leader has no loop over its range");
  Function &body = is_range ? *cast<Function>(loop->getArgOperand(1)) : entry;
  const auto [start, end] = open_ends(body);

  const SmallVector<CallInst *> own_ids =
      is_range ? SmallVector<CallInst *>() : calls_of(module, builtin::global_id);
  IRBuilder<> builder(start);
  global_ids ids;
  for (unsigned dimension = 0; dimension < ids.size(); ++dimension)
    if (dimension >= request.kernel.dimensions)
      ids[dimension] = builder.getInt64(0);
    else if (is_range)
      ids[dimension] = body.getArg(1 + dimension);
    else
      ids[dimension] =
          call_named(builder, builtin::global_id, builder.getInt64Ty(), builder.getInt32(dimension));

  // With one id for all, their bounds checks merge.
  for (CallInst *call : own_ids)
    if (const auto *dimension = dyn_cast<ConstantInt>(call->getArgOperand(0));
        dimension && call->getFunction() == &body) {
      call->replaceAllUsesWith(ids[dimension->getLimitedValue(2)]);
      call->eraseFromParent();
    }

  constexpr StringLiteral name = "falx.part";
  for (const auto [position, part] : enumerate(request.fusion->parts)) {
    Function &declared = declare_item_function(module, name);
    if (part.kind == part_kind::kernel)
      leader.link_temporary(exported(part, name));
    else
      define_transfer(declared, part);
    inline_part(*module.getFunction(name), part, ids,
                position < request.fusion->parts_before_leader ? *start : *end);
  }
}

} // namespace falx::codegen
