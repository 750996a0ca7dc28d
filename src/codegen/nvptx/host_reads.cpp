#include "codegen/nvptx/host_reads.hpp"

#include "abi/gpu_kernel.hpp"
#include "codegen/passes/pointer_facts.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr uint64_t word = 8;
constexpr uint64_t warp_size = 32;

struct staged_struct {
  SmallVector<std::pair<LoadInst *, uint64_t>> loads; // with their offsets
  uint64_t bytes = 0;
};

// By the offsets of their pointers in the argument block.
using staged_structs = MapVector<uint64_t, staged_struct>;

struct host_read_finder : PassInfoMixin<host_read_finder> {
  host_read_finder(Function &entry, ArrayRef<known_word> known, staged_structs &found)
      : entry(entry), known(known), found(found) {}

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) const {
    if (&function != &entry) return PreservedAnalyses::all();
    MemorySSA &memory = analyses.getResult<MemorySSAAnalysis>(function).getMSSA();
    for (Instruction &instruction : instructions(function)) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (!load || !load->isSimple() || load->getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_GLOBAL)
        continue;
      int64_t offset = 0;
      const auto place =
          offset_in(*entry.getArg(0), *GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                                        load->getDataLayout()));
      const auto readable = place ? known_value(known, *place, fact_kind::host_bytes) : std::nullopt;
      const uint64_t end = offset + load->getDataLayout().getTypeStoreSize(load->getType());
      if (!place || !readable || offset < 0 || end > *readable ||
          !memory.isLiveOnEntryDef(memory.getWalker()->getClobberingMemoryAccess(load)))
        continue;
      staged_struct &staged = found[*place];
      staged.loads.emplace_back(load, offset);
      staged.bytes = std::max(staged.bytes, alignTo(end, word));
    }
    return PreservedAnalyses::all();
  }

  Function &entry;
  ArrayRef<known_word> known;
  staged_structs &found;
};

uint64_t static_local_bytes(const Module &module) {
  uint64_t bytes = 0;
  for (const GlobalVariable &each : module.globals())
    if (each.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
      bytes +=
          module.getDataLayout().getTypeAllocSize(each.getValueType()) + each.getAlign().valueOrOne().value();
  return bytes;
}

Value *linear_thread_id(IRBuilder<> &builder, const std::array<uint64_t, 3> &size) {
  const auto id = [&](Intrinsic::ID which, uint64_t extent, uint64_t stride) -> Value * {
    return extent == 1 ? builder.getInt32(0)
                       : builder.CreateMul(builder.CreateIntrinsic(which, {}), builder.getInt32(stride));
  };
  return builder.CreateAdd(
      id(Intrinsic::nvvm_read_ptx_sreg_tid_x, size[0], 1),
      builder.CreateAdd(id(Intrinsic::nvvm_read_ptx_sreg_tid_y, size[1], size[0]),
                        id(Intrinsic::nvvm_read_ptx_sreg_tid_z, size[2], size[0] * size[1])));
}

void stage(Instruction &barrier, Value *thread, uint64_t threads, uint64_t place,
           const staged_struct &staged) {
  Function &entry = *barrier.getFunction();
  IRBuilder<> builder(&barrier);
  Type *bytes = ArrayType::get(builder.getInt8Ty(), staged.bytes);
  auto *copy = new GlobalVariable(*entry.getParent(), bytes, false, GlobalValue::InternalLinkage,
                                  UndefValue::get(bytes), "staged", nullptr, GlobalValue::NotThreadLocal,
                                  NVPTXAS::ADDRESS_SPACE_SHARED);
  copy->setAlignment(Align(32));
  for (uint64_t first = 0; first < staged.bytes / word; first += threads) {
    builder.SetInsertPoint(&barrier);
    Value *index = builder.CreateAdd(thread, builder.getInt32(first));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        builder.CreateICmpULT(index, builder.getInt32(staged.bytes / word)), &barrier, false));
    Value *source = builder.CreateAddrSpaceCast(
        builder.CreateLoad(builder.getPtrTy(),
                           builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), entry.getArg(0), place)),
        builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
    Type *unit = builder.getInt64Ty();
    builder.CreateStore(builder.CreateLoad(unit, builder.CreateGEP(unit, source, index)),
                        builder.CreateGEP(unit, copy, index));
  }
  for (const auto &[load, offset] : staged.loads) {
    load->setOperand(0, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), copy, offset));
    load->dropUnknownNonDebugMetadata();
    load->setAlignment(commonAlignment(Align(32), offset));
  }
}

} // namespace

void stage_host_reads(kernel_module &kernel, Function &entry, ArrayRef<known_word> known) {
  const auto size = known_group_size(known);
  const uint64_t threads = size ? (*size)[0] * (*size)[1] * (*size)[2] : 0;
  if (!size || threads <= warp_size ||
      !is_contained(map_range(known, std::mem_fn(&known_word::kind)), fact_kind::host_bytes))
    return;
  staged_structs found;
  kernel.run_on_functions(
      [&](FunctionPassManager &passes) { passes.addPass(host_read_finder(entry, known, found)); });
  uint64_t total = 0;
  for (const auto &[place, staged] : found) total += staged.bytes + 32;
  if (found.empty() || total > most_staged_bytes ||
      static_local_bytes(*entry.getParent()) + total > most_static_local_bytes)
    return;

  IRBuilder<> builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *thread = linear_thread_id(builder, *size);
  Instruction &barrier =
      *builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {builder.getInt32(0)});
  for (const auto &[place, staged] : found) stage(barrier, thread, threads, place, staged);
  entry.removeFnAttr(Attribute::Memory);
  entry.removeFnAttr(Attribute::NoSync);
}

} // namespace falx::codegen
