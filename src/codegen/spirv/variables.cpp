#include "codegen/spirv/variables.hpp"

#include "codegen/compile.hpp"
#include "codegen/spirv/instructions.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cstring>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

constexpr char accessors_name[] = "__falx_local_accessors";

GlobalVariable *declare_block(IRBuilder<> &builder, uint64_t bytes, Align alignment, const Twine &name) {
  auto *block = new GlobalVariable(
      *builder.GetInsertBlock()->getModule(), ArrayType::get(builder.getInt8Ty(), bytes), false,
      GlobalValue::ExternalLinkage, nullptr, name, nullptr, GlobalValue::NotThreadLocal, local_space);
  block->setAlignment(alignment);
  return block;
}

bool is_in_code(const Use &use) { return isa<Instruction>(use.getUser()); }

class constant_pool {
public:
  constant_pool(const DataLayout &layout, opencl_kernel &result) : layout_(layout), result_(result) {}

  uint64_t offset_of(const GlobalVariable &variable) {
    if (const auto known = offsets_.find(&variable); known != offsets_.end()) return known->second;
    if (!variable.hasInitializer())
      throw compile_error("it uses '" + demangle(variable.getName()) +
                          "', which has no definition for devices");
    const uint64_t offset = alignTo(result_.constants.size(), layout_.getPreferredAlign(&variable));
    offsets_[&variable] = offset;
    result_.constants.resize(offset +
                             std::max<uint64_t>(layout_.getTypeAllocSize(variable.getValueType()), 1));
    write(*variable.getInitializer(), offset);
    return offset;
  }

private:
  void write_bytes(const void *bytes, uint64_t count, uint64_t offset) {
    assert(offset + count <= result_.constants.size() && "offset_of has made room");
    std::memcpy(&result_.constants[offset], bytes, count);
  }

  void write(const Constant &value, uint64_t offset) {
    Type *type = value.getType();
    if (isa<UndefValue>(value) || value.isNullValue()) return;
    if (const auto *data = dyn_cast<ConstantDataSequential>(&value)) {
      write_bytes(data->getRawDataValues().data(), data->getRawDataValues().size(), offset);
    } else if (type->isAggregateType() || type->isVectorTy()) {
      auto *record = dyn_cast<StructType>(type);
      for (unsigned index = 0; const Constant *member = value.getAggregateElement(index); ++index)
        write(*member, offset + (record ? layout_.getStructLayout(record)->getElementOffset(index)
                                        : index * layout_.getTypeAllocSize(member->getType())));
    } else if (isa<ConstantInt, ConstantFP>(value)) {
      const APInt bits = isa<ConstantInt>(value) ? cast<ConstantInt>(value).getValue()
                                                 : cast<ConstantFP>(value).getValue().bitcastToAPInt();
      write_bytes(bits.getRawData(), layout_.getTypeStoreSize(type), offset);
    } else if (const auto *cast = dyn_cast<ConstantExpr>(&value); cast && cast->isCast()) {
      write(*cast->getOperand(0), offset);
    } else if (type->isPointerTy()) {
      write_address(value, offset);
    } else {
      throw compile_error("one of its constants is computed from addresses, which SPIR-V cannot express");
    }
  }

  // That of a function stays null, as a kernel cannot call through it.
  void write_address(const Constant &pointer, uint64_t offset) {
    APInt distance(64, 0);
    const auto *target =
        dyn_cast<GlobalVariable>(pointer.stripAndAccumulateConstantOffsets(layout_, distance, true));
    if (!target || !target->hasInitializer()) return;
    const uint64_t word = offset_of(*target) + distance.getZExtValue();
    write_bytes(&word, sizeof word, offset);
    result_.relocations.push_back(offset);
  }

  const DataLayout &layout_;
  opencl_kernel &result_;
  DenseMap<const GlobalVariable *, uint64_t> offsets_;
};

} // namespace

Value *local_blocks::static_block(IRBuilder<> &builder, uint64_t bytes, Align alignment) {
  return builder.CreateAddrSpaceCast(declare_block(builder, bytes, alignment, "__falx_local"),
                                     builder.getPtrTy());
}

Value *local_blocks::accessor_block(IRBuilder<> &builder) {
  GlobalVariable *block = builder.GetInsertBlock()->getModule()->getNamedGlobal(accessors_name);
  if (!block) block = declare_block(builder, 0, Align(local_memory_alignment), accessors_name);
  return builder.CreateAddrSpaceCast(block, builder.getPtrTy());
}

uint64_t local_blocks::place(Function &entry) {
  IRBuilder<> builder(&*entry.getEntryBlock().begin());
  uint64_t end = 0;
  const auto append = [&](GlobalVariable &block) {
    if (none_of(block.uses(), is_in_code)) return;
    end = alignTo(end, block.getAlign().valueOrOne());
    block.replaceUsesWithIf(builder.CreatePtrAdd(entry.getArg(1), builder.getInt64(end)), is_in_code);
    end += block.getValueType()->getArrayNumElements();
  };
  for (GlobalVariable &block : entry.getParent()->globals())
    if (block.getAddressSpace() == local_space && block.getName() != accessors_name) append(block);
  if (GlobalVariable *accessors = entry.getParent()->getNamedGlobal(accessors_name)) append(*accessors);
  return end;
}

void pool_constants(Function &entry, Instruction &pool, opencl_kernel &result) {
  constant_pool contents(entry.getDataLayout(), result);
  IRBuilder<> builder(pool.getNextNode());
  for (GlobalVariable &variable : entry.getParent()->globals())
    if (any_of(variable.uses(), is_in_code))
      variable.replaceUsesWithIf(builder.CreatePtrAdd(&pool, builder.getInt64(contents.offset_of(variable))),
                                 is_in_code);
}

void expand_constant_expressions(Function &entry) {
  SmallVector<Instruction *> pending(make_pointer_range(instructions(entry)));
  while (!pending.empty()) {
    Instruction *user = pending.pop_back_val();
    auto *join = dyn_cast<PHINode>(user);
    for (Use &operand : user->operands()) {
      const auto *expression = dyn_cast<ConstantExpr>(operand);
      if (!expression) continue;
      Instruction *spelled = pending.emplace_back(expression->getAsInstruction());
      spelled->insertBefore((join ? join->getIncomingBlock(operand)->getTerminator() : user)->getIterator());
      if (join)
        join->setIncomingValueForBlock(join->getIncomingBlock(operand), spelled);
      else
        operand.set(spelled);
    }
  }
}

} // namespace falx::codegen::spirv
