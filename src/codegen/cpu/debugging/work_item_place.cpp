#include "codegen/cpu/debugging/work_item_place.hpp"

#include "codegen/cpu/split_regions.hpp"
#include "codegen/passes/rewriting.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr uint64_t word_bytes = sizeof(uint64_t);

struct field {
  StringRef name;
  DIType *type;
  uint64_t offset;
};

DIType *make_struct(DIBuilder &types, StringRef name, uint64_t bytes, ArrayRef<field> fields) {
  SmallVector<Metadata *> members;
  for (const field &each : fields)
    members.push_back(types.createMemberType(nullptr, each.name, nullptr, 0, each.type->getSizeInBits(), 0,
                                             8 * each.offset, DINode::FlagZero, each.type));
  return types.createStructType(nullptr, name, nullptr, 0, 8 * bytes, 0, DINode::FlagZero, nullptr,
                                types.getOrCreateArray(members));
}

} // namespace

void describe_place(Function &item, uint64_t static_local_bytes) {
  using namespace item_parameter;
  IRBuilder<> builder(&item.front().front());
  SmallVector<Value *> words = {
      item.getArg(arguments),
      builder.CreatePtrAdd(item.getArg(cpu_local_memory), builder.getInt64(static_local_bytes))};
  for (const unsigned id : {cpu_group_x, cpu_group_y, cpu_group_z, cpu_local_x, cpu_local_y, cpu_local_z})
    words.push_back(item.getArg(id));

  DISubprogram *frame = item.getSubprogram();
  frame->replaceOperandWith(2, MDString::get(item.getContext(), "work_item")); // its name
  DIBuilder types(*item.getParent());
  DIType *word = types.createBasicType("unsigned long", 8 * word_bytes, dwarf::DW_ATE_unsigned);
  DIType *triple = types.createArrayType(3 * word->getSizeInBits(), 0, word,
                                         types.getOrCreateArray(types.getOrCreateSubrange(0, 3)));
#define FALX_FIELD(name) field{#name, triple, offsetof(launch_block, name)}
  DIType *launch = make_struct(
      types, "falx_launch", sizeof(launch_block),
      {FALX_FIELD(group_size), FALX_FIELD(global_offset), FALX_FIELD(global_size), FALX_FIELD(group_count)});
  DIType *place =
      make_struct(types, "falx_place", std::size(words) * word_bytes,
                  {{"launch", types.createPointerType(launch, 8 * word_bytes), 0},
                   {"local_accessors", types.createPointerType(nullptr, 8 * word_bytes), word_bytes},
                   {"group_id", triple, 2 * word_bytes},
                   {"local_id", triple, 5 * word_bytes}});

  Type *stored_word = builder.getInt64Ty();
  AllocaInst *variable = make_variable(item, ArrayType::get(stored_word, std::size(words)));
  for (const auto &[position, value] : enumerate(words))
    builder.CreateStore(value, builder.CreateConstGEP1_64(stored_word, variable, position));
  types.insertDeclare(variable, types.createAutoVariable(frame, "place", nullptr, 0, place),
                      types.createExpression(), DILocation::get(item.getContext(), 0, 0, frame),
                      builder.GetInsertPoint());
}

} // namespace falx::codegen
