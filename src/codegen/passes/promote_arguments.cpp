#include "codegen/passes/promote_arguments.hpp"

#include "codegen/passes/memory_effects.hpp"
#include "codegen/passes/pointer_facts.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <map>
#include <set>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr size_t most_fields = 64;

struct struct_read {
  LoadInst *load;
  SmallVector<GetElementPtrInst *, 4> path; // from the load's address back to the struct's
  uint64_t begin = 0, end = 0;              // of the bytes that it may read
  bool is_indexed = false;

  bool lies_in(const promotion_plan &plan) const {
    return begin >= plan.first && end <= plan.first + plan.bytes;
  }
};

// An index that is not a constant must be into an array, whose length then bounds it.
bool add_offset(struct_read &read, GetElementPtrInst &step) {
  const DataLayout &layout = step.getDataLayout();
  const ArrayType *array = nullptr;
  for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
    if (const auto *constant = dyn_cast<ConstantInt>(index.getOperand())) {
      if (!constant->getValue().isIntN(31)) return false;
      const uint64_t number = constant->getZExtValue();
      const uint64_t offset = index.isStruct()
                                  ? layout.getStructLayout(index.getStructType())->getElementOffset(number)
                                  : index.getSequentialElementStride(layout) * number;
      read.begin += offset;
      read.end += offset;
    } else if (array && array->getNumElements() > 1) {
      read.end += (array->getNumElements() - 1) * index.getSequentialElementStride(layout);
      read.is_indexed = true;
    } else {
      return false;
    }
    array = dyn_cast<ArrayType>(index.getIndexedType());
  }
  return true;
}

// Those through the pointer at `place` that can only see what the struct held when the kernel began, or what
// the kernel itself has written.
SmallVector<struct_read> reads_of(Argument &block, uint64_t place, const synchronisation &others) {
  SmallVector<struct_read> reads;
  for (Instruction &instruction : instructions(*block.getParent())) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->isSimple() || others.may_precede(*load)) continue;
    struct_read read{load, {}, 0, load->getDataLayout().getTypeStoreSize(load->getType())};
    Value *address = load->getPointerOperand();
    for (GetElementPtrInst *step; (step = dyn_cast<GetElementPtrInst>(address)) && add_offset(read, *step);) {
      read.path.push_back(step);
      address = step->getPointerOperand();
    }
    if (offset_in(block, *address) == place) reads.push_back(std::move(read));
  }
  return reads;
}

// It ends with a field, as an array at a struct's end is often longer than its type says.
bool choose_bytes(promotion_plan &plan, ArrayRef<struct_read> reads) {
  uint64_t begin = UINT64_MAX, end = 0;
  for (const struct_read &read : reads)
    if (!read.is_indexed) begin = std::min(begin, read.begin), end = std::max(end, read.end);
  const auto fits = [&](uint64_t first) {
    return first < end && plan.copy + end - alignDown(first, promotion_alignment) <= largest_promoted_block;
  };
  if (!fits(begin)) return false;
  for (const struct_read &read : reads)
    if (read.end < end && fits(read.begin)) begin = std::min(begin, read.begin);
  plan.first = alignDown(begin, promotion_alignment);
  plan.bytes = end - plan.first;
  return true;
}

uint64_t place_in_copy(const promotion_plan &plan, const struct_read &read) {
  return plan.copy + read.begin - plan.first;
}

void list_fields(promotion_plan &plan, ArrayRef<struct_read> reads) {
  std::map<uint64_t, functor_field> fields;
  for (const struct_read &read : reads)
    if (const uint64_t bytes = read.end - read.begin; !read.is_indexed && bytes <= sizeof(uint64_t))
      fields.try_emplace(read.begin, place_in_copy(plan, read), bytes, read.load->getType()->isPointerTy());
  for (const auto &[offset, field] : fields)
    if (plan.fields.size() < most_fields) plan.fields.push_back(field);
}

bool list_written(promotion_plan &plan, Argument &block, uint64_t block_bytes, ArrayRef<struct_read> reads) {
  const auto bases = written_bases(*block.getParent());
  if (!bases) return false;
  std::set<uint64_t> places;
  for (const Value *base : *bases) {
    const auto *read = find_if(reads, [&](const struct_read &each) { return each.load == base; });
    if (read != reads.end() && !read->is_indexed) {
      places.insert(place_in_copy(plan, *read));
      continue;
    }
    const std::optional<uint64_t> place = offset_in(block, *base);
    if (!place || place == plan.pointer) return false;
    if (*place < block_bytes) places.insert(*place); // Falx's own message buffer comes after
  }
  plan.written.assign(places.begin(), places.end());
  return true;
}

} // namespace

std::optional<promotion_plan> plan_promotion(Argument &block, const codegen_request &request) {
  const synchronisation others(*block.getParent());
  std::optional<promotion_plan> best;
  for (const known_word &fact : request.known) {
    if (fact.kind != fact_kind::host_bytes) continue;
    promotion_plan plan{.pointer = fact.offset,
                        .copy = alignTo(request.arguments.size, promotion_alignment),
                        .may_wait = others.may_wait()};
    const SmallVector<struct_read> reads = reads_of(block, plan.pointer, others);
    if (!choose_bytes(plan, reads) || !list_written(plan, block, request.arguments.size, reads)) continue;
    list_fields(plan, reads);
    if (!best || plan.fields.size() > best->fields.size()) best = std::move(plan);
  }
  return best;
}

void promote_arguments(Argument &block, const promotion_plan &plan) {
  for (const struct_read &read : reads_of(block, plan.pointer, synchronisation(*block.getParent()))) {
    if (!read.lies_in(plan) || (read.is_indexed && read.end == plan.first + plan.bytes)) continue;
    IRBuilder<> builder(read.load);
    Value *address = builder.CreateConstGEP1_64(builder.getInt8Ty(), &block, plan.copy - plan.first);
    for (GetElementPtrInst *step : reverse(read.path))
      address =
          builder.CreateGEP(step->getSourceElementType(), address, SmallVector<Value *>(step->indices()));
    read.load->setOperand(LoadInst::getPointerOperandIndex(), address);
    read.load->setAlignment(std::min(read.load->getAlign(), Align(promotion_alignment)));
  }
}

} // namespace falx::codegen
