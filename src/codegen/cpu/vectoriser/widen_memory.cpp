// The gang's loads and stores.
#include "codegen/cpu/vectoriser/addresses.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Support/SaveAndRestore.h>

namespace falx::codegen {

using namespace llvm;

namespace {

class access {
public:
  access(gang_builder &gang, Instruction &old) : gang_(gang), old_(old) {}

  Value *widen() {
    if (!is_plain_element()) return repeat_in_each_lane(gang_, old_, false);
    const shape where = gang_.shapes[pointer_];
    const bool is_dense = where.stride == 0 || std::abs(where.stride) == bytes_ ||
                          (!gang_.is_rare && is_interleaved_access(old_, where.stride, gang_.unit));
    if (where.fit == shape::irregular || !is_dense || (gang_.is_rare && !where.is_exact()))
      return scattered();
    const strided_address address = test_stride(gang_, pointer_);
    return gang_.choose(
        address.holds,
        [&] {
          if (where.stride == 0) return at_one_address(address.base);
          if (std::abs(where.stride) == bytes_) return contiguous(address.base, where.stride < 0);
          return gang_.if_full([&] { return fields(address.base, where.stride / bytes_); },
                               [&] { return scattered(); });
        },
        [&] {
          const SaveAndRestore rare(gang_.is_rare, true);
          return scattered();
        });
  }

private:
  // A vector of these lies in memory like an array.
  bool is_plain_element() const {
    return !type_->isAggregateType() && bytes_ <= 8 &&
           old_.getDataLayout().getTypeSizeInBits(type_) == static_cast<uint64_t>(8 * bytes_);
  }

  Instruction *described(Instruction *made) const {
    made->copyMetadata(old_, {LLVMContext::MD_tbaa, LLVMContext::MD_nontemporal});
    return made;
  }

  Value *at_one_address(Value *address) {
    if (!store_) return gang_.broadcast(gang_.repeat(old_, address));
    // The last lane wins, as it does when they go one by one.
    return gang_.repeat(old_, {gang_.in_last_active_lane(store_->getValueOperand()), address});
  }

  Value *contiguous(Value *address, bool is_reversed) {
    const auto in_memory_order = [&](Value *vector) {
      return is_reversed ? gang_.CreateVectorReverse(vector) : vector;
    };
    Value *lowest = is_reversed ? gang_.advanced(address, -bytes_ * (gang_.lanes - 1)) : address;
    Type *type = gang_.vector_type(type_);
    const auto load_all = [&] {
      return in_memory_order(described(gang_.CreateAlignedLoad(type, lowest, alignment_)));
    };
    const auto store_all = [&](Value *values) {
      return described(gang_.CreateAlignedStore(in_memory_order(values), lowest, alignment_));
    };
    Value *values = store_ ? gang_.vector(store_->getValueOperand()) : nullptr;
    const auto whole = [&]() -> Value * { return store_ ? store_all(values) : load_all(); };

    // The elements of inactive lanes exist here, and no other thread uses them.
    if (old_.hasMetadata(interleaved_tag) && store_ && !gang_.is_full())
      return store_all(gang_.blend(gang_.mask, values, load_all()));
    if (old_.hasMetadata(interleaved_tag) || gang_.is_full()) return whole();

    const auto masked = [&]() -> Value * {
      if (!(bytes_ >= 4 ? gang_.unit.has_masked_access : gang_.unit.has_narrow_masked_access))
        return lane_by_lane();
      Value *mask = in_memory_order(gang_.mask);
      if (store_)
        return described(gang_.CreateMaskedStore(in_memory_order(values), lowest, alignment_, mask));
      return in_memory_order(
          described(gang_.CreateMaskedLoad(type, lowest, alignment_, mask, Constant::getNullValue(type))));
    };
    // Without mask registers, a masked store is many times slower than a plain one.
    const bool masks_are_cheap =
        gang_.unit.has_mask_registers || (!store_ && bytes_ >= 4 && gang_.unit.has_masked_access);
    return masks_are_cheap ? masked() : gang_.if_full(whole, masked);
  }

  // Each lane has one of `spacing` elements, as in an array of structs. Registers move the memory from the
  // first lane's element to the last one's, and shuffles pick the elements out or put them in place.
  Value *fields(Value *address, int64_t spacing) {
    const int64_t lanes = gang_.lanes;
    const int64_t width = std::min<int64_t>(lanes, gang_.unit.bits / 8 / bytes_);
    Type *type = FixedVectorType::get(type_, width);
    const int64_t last = (lanes - 1) * spacing + 1 - width;
    SmallVector<Value *> loaded;
    SmallVector<int> places(lanes);
    for (int64_t next = 0; next < last + width; next += width) {
      const int64_t first = std::min(next, last);
      SmallVector<int> picks(width, PoisonMaskElem);
      SmallVector<Constant *> used(width, gang_.getFalse());
      for (int64_t element = alignTo(next, spacing); element < first + width; element += spacing) {
        places[element / spacing] = static_cast<int>(next + element - first);
        picks[element - first] = static_cast<int>(element / spacing);
        used[element - first] = gang_.getTrue();
      }
      Value *piece = gang_.advanced(address, first * bytes_);
      if (store_)
        gang_.CreateMaskedStore(gang_.CreateShuffleVector(gang_.vector(store_->getValueOperand()), picks),
                                piece, alignment_, ConstantVector::get(used));
      else
        loaded.push_back(gang_.CreateAlignedLoad(type, piece, alignment_));
    }
    return store_ ? nullptr : gang_.CreateShuffleVector(concatenateVectors(gang_, loaded), places);
  }

  Value *scattered() {
    if (bytes_ < 4 || !(store_ ? gang_.unit.has_scatter : gang_.unit.has_gather)) return lane_by_lane();
    // Constant offsets cost nothing in scalar accesses.
    if (gang_.is_full() && !gang_.is_rare && gang_.shapes[pointer_].is_exact() && !gang_.unit.has_scatter)
      return lane_by_lane();
    const indexed_address address(gang_, pointer_);
    Value *pointers = address.at(address.indices());
    if (store_)
      return described(gang_.CreateMaskedScatter(gang_.vector(store_->getValueOperand()), pointers,
                                                 alignment_, gang_.mask));
    Type *type = gang_.vector_type(type_);
    return described(
        gang_.CreateMaskedGather(type, pointers, alignment_, gang_.mask, Constant::getNullValue(type)));
  }

  Value *lane_by_lane() {
    const indexed_address address(gang_, pointer_);
    if (!store_)
      return gang_.for_each_lane(address.indices(), type_, true, [&](gang_builder::values own) {
        return described(gang_.CreateAlignedLoad(type_, address.at(own[0]), alignment_));
      });
    return gang_.for_each_lane({address.indices(), gang_.vector(store_->getValueOperand())},
                               gang_.getVoidTy(), true, [&](gang_builder::values own) {
                                 return described(
                                     gang_.CreateAlignedStore(own[1], address.at(own[0]), alignment_));
                               });
  }

  gang_builder &gang_;
  Instruction &old_;
  StoreInst *store_ = dyn_cast<StoreInst>(&old_);
  Value *pointer_ = getLoadStorePointerOperand(&old_);
  Type *type_ = getLoadStoreType(&old_);
  int64_t bytes_ = static_cast<int64_t>(old_.getDataLayout().getTypeAllocSize(type_));
  Align alignment_ = commonAlignment(getLoadStoreAlignment(&old_), bytes_);
};

} // namespace

bool is_interleaved_access(const Instruction &access, int64_t stride, const vector_unit &unit) {
  constexpr int64_t most_fields = 4;
  const auto bytes = static_cast<int64_t>(access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access)));
  const bool can_skip = bytes >= 4 ? unit.has_mask_registers : unit.has_narrow_masked_access;
  return stride > bytes && stride % bytes == 0 && stride <= most_fields * bytes && !access.isVolatile() &&
         (isa<LoadInst>(access) || can_skip);
}

Value *widen_access(gang_builder &gang, Instruction &old) { return access(gang, old).widen(); }

} // namespace falx::codegen
