#include "frontend/type_information.hpp"

#include "abi/builtin_table.hpp"
#include "frontend/virtual_calls.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/xxhash.h>

namespace falx::frontend {
namespace {

using namespace llvm;

uint64_t key_of(const GlobalVariable &type) {
  return xxh3_64bits(type.getName().str() +
                     (type.hasLocalLinkage() ? type.getParent()->getSourceFileName() : ""));
}

// By the Itanium ABI, a table and a name come first. Then there is nothing, or the one plain base, or else
// two numbers and each base with its offset and flags.
void add_class(const Value &type_info, base_class added, std::vector<base_class> &classes) {
  constexpr int64_t virtual_flag = 1, public_flag = 2, flag_bits = 8;
  const auto &type = cast<GlobalVariable>(type_info);
  added.key = key_of(type);
  added.is_elsewhere = !type.hasInitializer();
  const auto owner = static_cast<uint32_t>(classes.size());
  classes.push_back(added);
  if (added.is_elsewhere) return;
  const Constant &fields = *type.getInitializer();
  if (fields.getNumOperands() == 3) add_class(*fields.getOperand(2), {.owner = owner}, classes);
  for (unsigned next = 4; next + 1 < fields.getNumOperands(); next += 2) {
    const int64_t flags = cast<ConstantInt>(fields.getOperand(next + 1))->getSExtValue();
    add_class(*fields.getOperand(next),
              {.owner = owner,
               .offset = flags >> flag_bits,
               .is_virtual = (flags & virtual_flag) != 0,
               .is_public = (flags & public_flag) != 0},
              classes);
  }
}

} // namespace

std::vector<base_class> classes_of(const GlobalVariable &table) {
  std::vector<base_class> classes;
  if (!table.hasInitializer() || table.getInitializer()->getNumOperands() == 0) return classes;
  for (const Value *word : cast<Constant>(table.getInitializer()->getOperand(0))->operand_values())
    if (isa<GlobalVariable>(word)) add_class(*word, {}, classes);
  return classes;
}

void lower_dynamic_casts(Module &device) {
  Function *function = device.getFunction("__dynamic_cast");
  if (!function) return;
  for (User *user : make_early_inc_range(function->users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call) continue;
    IRBuilder<> builder(call);
    const auto key = [&](unsigned position) {
      return builder.getInt64(key_of(*cast<GlobalVariable>(call->getArgOperand(position))));
    };
    Value *object = call->getArgOperand(0);
    Value *distance = call_lookup(builder, builtin::cast_offset, builder.getInt64Ty(),
                                  {builder.CreateLoad(builder.getPtrTy(), object), key(1), key(2)});
    call->replaceAllUsesWith(builder.CreateSelect(
        builder.CreateICmpEQ(distance, builder.getInt64(cast_result::null)),
        ConstantPointerNull::get(builder.getPtrTy()), builder.CreatePtrAdd(object, distance)));
    call->eraseFromParent();
  }
}

} // namespace falx::frontend
