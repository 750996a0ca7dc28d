#include "frontend/stdpar/kernel_pointers.hpp"

#include "abi/builtin_table.hpp"
#include "frontend/stdpar/pointer_origins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::frontend {
namespace {

using namespace llvm;
using kind = origin::kind;
namespace plan_flag = stdpar::plan_flag;

constexpr int64_t copy_alignment = 16;
constexpr int64_t most_copy_bytes = 2048;
constexpr size_t most_fields = 64;

class pointer_planner {
public:
  pointer_planner(Module &host, Function &entry, Function *item, algorithm_plan &plan)
      : host_(host), entry_(entry), item_(item), origins_(host, entry, item), plan_(plan),
        block_bytes_(static_cast<int64_t>(plan.functor_bytes)) {}

  void run(kernel_description &kernel) {
    for (Function *function : {&entry_, item_})
      if (function)
        for (Instruction &instruction : instructions(*function)) visit(instruction);
    if (!origins_.refusal.empty()) plan_.refusal = origins_.refusal;
    if (block().is_written) {
      plan_.refusal = "its function object changes its own state";
      plan_.flags |= plan_flag::has_state;
    }
    if (!plan_.refusal.empty()) return;
    block().is_copied = true;
    for (memory_object &object : drop_begin(origins_.objects)) place(object);
    kernel.functor_size = alignTo(block_bytes_, copy_alignment);
    kernel.functor_alignment = std::max<uint64_t>(kernel.functor_alignment, copy_alignment);
    kernel.fields = list_fields();
    kernel.captures.clear();
    entry_.removeParamAttr(0, Attribute::Dereferenceable);
    entry_.addDereferenceableParamAttr(0, kernel.functor_size);
  }

private:
  struct fixed_read {
    const memory_object *object;
    int64_t offset;
    Type *type;
  };

  memory_object &block() { return origins_.objects.front(); }

  void visit(Instruction &instruction) {
    if (instruction.isAtomic() || instruction.isVolatile()) plan_.flags |= plan_flag::may_block;
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      const bool fits = load->isSimple() && load->getAlign() <= copy_alignment;
      const uint64_t bytes = host_.getDataLayout().getTypeStoreSize(load->getType());
      note_access(load->getPointerOperand(), false, fits ? std::optional(bytes) : std::nullopt,
                  load->getType());
    } else if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) {
      const auto *length = dyn_cast<ConstantInt>(copy->getLength());
      const bool fits =
          length && !copy->isVolatile() && copy->getSourceAlign().valueOrOne() <= copy_alignment;
      note_access(copy->getRawSource(), false, fits ? std::optional(length->getZExtValue()) : std::nullopt);
      note_access(copy->getRawDest(), true);
    } else if (auto *call = dyn_cast<CallBase>(&instruction)) {
      visit_call(*call);
    } else if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      for (const Use &operand : instruction.operands())
        if (operand.getOperandNo() == (isa<StoreInst>(instruction) ? 1 : 0))
          note_access(operand, true);
        else
          note_escape(operand, instruction);
    } else if (!isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(instruction)) {
      for (Value *operand : instruction.operand_values()) note_escape(operand, instruction);
    }
    // An address may also hide in a constant integer or aggregate.
    for (Value *operand : instruction.operand_values())
      if (auto *constant = dyn_cast<Constant>(operand);
          constant && !constant->getType()->isPointerTy() && constant->needsRelocation())
        plan_.refusal = "it uses the address of a constant or a function";
  }

  void visit_call(CallBase &call) {
    const StringRef name = call.getCalledOperand()->getName();
    const auto *intrinsic = dyn_cast<IntrinsicInst>(&call);
    if (name == builtin::for_each_item || call.doesNotReturn() ||
        (intrinsic && intrinsic->isAssumeLikeIntrinsic()) || name.starts_with("llvm.prefetch"))
      return;
    if (name.starts_with("llvm.masked.")) plan_.refusal = "it has masked vector accesses";
    for (Value *argument : call.args())
      if (argument->getType()->isPointerTy()) note_access(argument, name != "memcmp" && name != "strlen");
  }

  // `bytes` is for a read that a copy could serve.
  void note_access(Value *pointer, bool writes, std::optional<uint64_t> bytes = std::nullopt,
                   Type *type = nullptr) {
    for (const auto &[what, object, offset] : origins_.of(pointer)) {
      if (what == kind::unknown) note_unchecked(writes);
      if (what != kind::object) continue;
      object->is_written |= writes;
      if (!bytes || !offset || *bytes > most_copy_bytes) {
        object->is_indexed = true;
        continue;
      }
      object->begin = std::min(object->begin, *offset);
      object->end = std::max(object->end, *offset + static_cast<int64_t>(*bytes));
      if (type) reads_.push_back({object, *offset, type});
    }
  }

  void note_unchecked(bool writes) {
    plan_.flags |= plan_flag::follows_pointers | (writes ? plan_flag::writes_through_them : 0);
  }

  // A device has its own copy of a constant, whose address serves only to compare it with others in there.
  void note_escape(Value *value, const Instruction &user) {
    if (!value->getType()->isPointerTy()) return;
    const auto is_in_constant = [&](Value *each) {
      return all_of(origins_.of(each), [](const origin &from) { return from.what == kind::constant; });
    };
    const bool stays_inside = isa<ICmpInst>(user)
                                  ? all_of(const_cast<Instruction &>(user).operand_values(), is_in_constant)
                                  : isa<PtrToIntInst>(user) && all_of(user.users(), [](const User *each) {
                                      return cast<Instruction>(each)->getOpcode() == Instruction::Sub;
                                    });
    for (const origin &from : origins_.of(value)) {
      if (from.object) from.object->escapes = true;
      if (from.what == kind::constant && !stays_inside) plan_.refusal = "it uses the address of a constant";
    }
  }

  int64_t reserve(int64_t bytes, int64_t first_offset) {
    const int64_t start = block_bytes_ + ((first_offset - block_bytes_) & (copy_alignment - 1));
    block_bytes_ = start + bytes;
    return start;
  }

  void place(memory_object &object) {
    const bool is_accessed = object.is_indexed || object.begin < object.end;
    if (object.parent && !object.parent->is_copied) {
      if (is_accessed) note_unchecked(object.is_written);
      return;
    }
    if (!is_accessed && !object.variable) return;
    stdpar::pointer_use use{.writes = object.is_written};
    use.position = object.parent ? object.parent->block_offset + object.offset : reserve(sizeof(void *), 0);
    if (object.variable) {
      use.variable = static_cast<Constant *>(host_.getNamedGlobal(object.variable->getName()));
      load_address(object, use.position);
    }
    object.is_copied = is_accessed && !object.is_indexed && !object.escapes && !object.shares_loads &&
                       object.end - object.begin <= most_copy_bytes;
    if (object.is_copied) {
      use.copy_bytes = object.end - object.begin;
      use.copy_offset = static_cast<int32_t>(object.begin);
      use.copy_position = reserve(use.copy_bytes, object.begin);
      object.block_offset = use.copy_position - object.begin;
      for (LoadInst *load : object.pointer_loads)
        load->replaceAllUsesWith(address_in_block(*load->getFunction(), object.block_offset));
    } else {
      arrays_.push_back(use.position);
    }
    plan_.pointers.push_back(use);
  }

  // It is valid in the whole function, and stands before its other code.
  Instruction *address_in_block(Function &function, int64_t offset) {
    IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
    Value *block = function.getArg(0);
    if (&function == item_) block = builder.CreateLoad(builder.getPtrTy(), block);
    return builder.Insert(GetElementPtrInst::Create(builder.getInt8Ty(), block, builder.getInt64(offset)));
  }

  // The kernel gets the host's variable as it would any other pointer.
  void load_address(memory_object &object, int64_t position) {
    for (Function *function : {&entry_, item_}) {
      if (!function) continue;
      convertUsersOfConstantsToInstructions(object.variable, function);
      Instruction *place = address_in_block(*function, position);
      LoadInst *address = IRBuilder<>(place->getNextNode()).CreateLoad(place->getType(), place);
      object.variable->replaceUsesWithIf(address, [&](const Use &use) {
        const auto *user = dyn_cast<Instruction>(use.getUser());
        return user && user->getFunction() == function;
      });
      object.pointer_loads.insert(address);
    }
  }

  // Only what the kernel reads is worth specialising on.
  std::vector<functor_field> list_fields() const {
    std::vector<functor_field> fields;
    const auto add = [&](uint64_t offset, uint8_t bytes, bool is_pointer) {
      const auto overlaps = [&](const functor_field &other) {
        return other.offset < offset + bytes && offset < other.offset + other.bytes;
      };
      if (fields.size() < most_fields && none_of(fields, overlaps))
        fields.push_back({offset, bytes, is_pointer});
    };
    for (const uint32_t position : arrays_) add(position, sizeof(void *), true);
    for (const auto &[object, offset, type] : reads_)
      if (const unsigned bits = type->getPrimitiveSizeInBits();
          object->is_copied && is_contained({8U, 16U, 32U, 64U}, bits))
        add(object->block_offset + offset, bits / 8, false);
    sort(fields,
         [](const functor_field &left, const functor_field &right) { return left.offset < right.offset; });
    return fields;
  }

  Module &host_;
  Function &entry_;
  Function *item_;
  pointer_origins origins_;
  algorithm_plan &plan_;
  int64_t block_bytes_;
  std::vector<fixed_read> reads_;
  std::vector<uint32_t> arrays_; // where their pointers are in the block
};

} // namespace

void plan_pointers(Module &host, Function &entry, Function *item, kernel_description &kernel,
                   algorithm_plan &plan) {
  pointer_planner(host, entry, item, plan).run(kernel);
}

} // namespace falx::frontend
