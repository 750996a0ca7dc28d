#include "frontend/stdpar/pointer_origins.hpp"

#include "abi/builtin_table.hpp"
#include "frontend/virtual_tables.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace falx::frontend {
namespace {

using namespace llvm;
using kind = origin::kind;

std::optional<int64_t> sum(std::optional<int64_t> left, std::optional<int64_t> right) {
  return left && right ? std::optional(*left + *right) : std::nullopt;
}

std::optional<int64_t> fixed_offset(const GEPOperator &step, const DataLayout &layout) {
  APInt bytes(64, 0);
  return step.accumulateConstantOffset(layout, bytes) && bytes.isSignedIntN(30)
             ? std::optional(bytes.getSExtValue())
             : std::nullopt;
}

} // namespace

pointer_origins::pointer_origins(const Module &host, Function &entry, Function *item)
    : objects(1), host_(host), block_(entry.getArg(0)), context_(item ? item->getArg(0) : nullptr) {}

SmallVector<origin> pointer_origins::of(Value *pointer) {
  constexpr size_t most_offsets = 8; // a pointer that steps through a loop has ever more
  SmallVector<origin> found;
  DenseMap<Value *, SmallVector<std::optional<int64_t>>> seen;
  SmallVector<std::pair<Value *, std::optional<int64_t>>> pending{{pointer, 0}};
  while (!pending.empty()) {
    auto [value, offset] = pending.pop_back_val();
    auto &offsets = seen[value];
    if (offsets.size() >= most_offsets) offset.reset();
    if (is_contained(offsets, offset)) continue;
    offsets.push_back(offset);
    if (auto *step = dyn_cast<GEPOperator>(value)) {
      pending.emplace_back(step->getPointerOperand(),
                           sum(offset, fixed_offset(*step, host_.getDataLayout())));
    } else if (isa<PHINode, SelectInst>(value)) {
      for (Value *each : drop_begin(cast<User>(value)->operand_values(), isa<SelectInst>(value)))
        pending.emplace_back(each, offset);
    } else if (isa<IntToPtrInst, PtrToIntInst, FreezeInst>(value)) {
      pending.emplace_back(cast<User>(value)->getOperand(0), offset);
    } else {
      for (const origin &base : of_base(value))
        found.push_back({base.what, base.object, sum(offset, base.offset)});
    }
  }
  return found;
}

SmallVector<origin> pointer_origins::of_base(Value *base) {
  if (isa<ConstantPointerNull, UndefValue>(base)) return {};
  if (base == block_) return {{kind::object, &objects.front(), 0}};
  if (isa<AllocaInst>(base) || base == context_) return {{kind::own}};
  if (auto *global = dyn_cast<GlobalValue>(base)) return of_global(*global);
  if (auto *load = dyn_cast<LoadInst>(base)) return of_load(*load);
  const auto *call = dyn_cast<CallInst>(base);
  const StringRef callee = call ? call->getCalledOperand()->getName() : "";
  return {{callee == builtin::static_local_memory || callee == builtin::reduction_scratch ? kind::own
                                                                                          : kind::unknown}};
}

SmallVector<origin> pointer_origins::of_global(GlobalValue &global) {
  auto *variable = dyn_cast<GlobalVariable>(&global);
  const GlobalVariable *on_host = host_.getNamedGlobal(global.getName());
  const auto name = [&] { return "'" + demangle(global.getName()) + "'"; };
  if (!variable)
    refusal = "it takes the address of the function " + name();
  else if (is_virtual_table(global))
    refusal = "it makes or tests an object with virtual functions";
  else if (on_host && on_host->isThreadLocal())
    refusal = "it uses the thread-local variable " + name();
  else if (variable->isConstant() && variable->hasInitializer() &&
           !variable->getInitializer()->needsRelocation())
    return {{kind::constant}};
  else if (!on_host)
    refusal = "it uses the variable " + name();
  if (!refusal.empty()) return {{kind::unknown}};
  memory_object *&object = known_[{variable, 0}];
  if (!object) object = &objects.emplace_back(memory_object{.variable = variable});
  return {{kind::object, object, 0}};
}

SmallVector<origin> pointer_origins::of_load(LoadInst &load) {
  // A load that leads to its own address, as in a list, stays unknown.
  if (const auto [known, is_new] = loads_.try_emplace(&load, SmallVector<origin>{{kind::unknown}}); !is_new)
    return known->second;
  // See stdpar::item_context.
  if (Value *address = load.getPointerOperand(); address->stripInBoundsConstantOffsets() == context_)
    return loads_[&load] = address->stripPointerCasts() == context_ ? of_base(block_) : of_base(context_);
  const SmallVector<origin> places = of(load.getPointerOperand());
  SmallVector<origin> found;
  for (const origin &place : places) {
    if (place.what != kind::object || !place.offset || !load.isSimple() ||
        load.getDataLayout().getTypeStoreSize(load.getType()) != sizeof(void *))
      return {{kind::unknown}};
    memory_object *&object = known_[{place.object, *place.offset}];
    if (!object)
      object = &objects.emplace_back(memory_object{.parent = place.object, .offset = *place.offset});
    object->pointer_loads.insert(&load);
    object->shares_loads |= places.size() > 1 || !load.getType()->isPointerTy();
    found.push_back({kind::object, object, 0});
  }
  return loads_[&load] = found;
}

} // namespace falx::frontend
