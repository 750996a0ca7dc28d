#include "frontend/virtual_calls.hpp"

#include "abi/builtin_table.hpp"
#include "abi/call_targets.hpp"
#include "frontend/virtual_tables.hpp"

#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// A compiler process works on one file at a time, and its later parses copy the first one's options.
std::optional<bool> program_wants_type_tests;

class name_classes final : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef) override {
    clang::CodeGenOptions &options = compiler.getCodeGenOpts();
    if (!program_wants_type_tests)
      program_wants_type_tests = options.WholeProgramVTables || options.DevirtualizeSpeculatively;
    options.WholeProgramVTables = options.LTOUnit = true;
    return std::make_unique<clang::ASTConsumer>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<name_classes> registration("falx-classes",
                                                                    "names the classes of virtual calls");

SmallVector<CallInst *> type_tests(Module &module) {
  SmallVector<CallInst *> tests;
  for (const Intrinsic::ID kind : {Intrinsic::type_test, Intrinsic::public_type_test})
    if (Function *function = Intrinsic::getDeclarationIfExists(&module, kind))
      for (User *user : function->users()) tests.push_back(cast<CallInst>(user));
  return tests;
}

void erase_test(CallInst &test) {
  for (User *user : make_early_inc_range(test.users()))
    if (auto *assumption = dyn_cast<AssumeInst>(user)) assumption->eraseFromParent();
  test.replaceAllUsesWith(ConstantInt::getTrue(test.getContext()));
  test.eraseFromParent();
}

using class_keys = DenseMap<const Metadata *, uint64_t>;

// It stands for all classes that only this file knows, as no other file derives from them.
uint64_t key_of_local_classes(const Module &device) { return xxh3_64bits(device.getSourceFileName()); }

// The mangled class is the shortest start of the rest that is a whole type, and that a function type follows.
uint64_t class_of_member_pointer(StringRef type) {
  type.consume_front("_ZTSM");
  for (size_t end = 0; (end = type.find_first_of("FKVD", end + 1)) != StringRef::npos;)
    if (const std::string name = "_ZTS" + type.take_front(end).str(); demangle(name) != name)
      return xxh3_64bits(name);
  return 0;
}

// A class that only this file knows has no name, and takes one from the first table that lists it. If two
// classes get one key, calls only have more targets to test.
class_keys number_classes(Module &device) {
  class_keys keys;
  for (GlobalVariable &table : device.globals()) {
    SmallVector<MDNode *> notes;
    table.getMetadata(LLVMContext::MD_type, notes);
    table.eraseMetadata(LLVMContext::MD_type);
    for (const auto &[position, note] : enumerate(notes)) {
      const Metadata *type = note->getOperand(1);
      const auto *name = dyn_cast<MDString>(type);
      if (name && name->getString().ends_with(".virtual")) continue; // the type of a pointer to a member
      const uint64_t key = keys.try_emplace(type, name ? xxh3_64bits(name->getString())
                                                       : xxh3_64bits(table.getName()) + position)
                               .first->second;
      const uint64_t offset = mdconst::extract<ConstantInt>(note->getOperand(0))->getZExtValue();
      const auto add = [&](uint64_t class_key) {
        table.addTypeMetadata(offset, ConstantAsMetadata::get(ConstantInt::get(
                                          Type::getInt64Ty(device.getContext()), class_key)));
      };
      add(key);
      if (!name) add(key_of_local_classes(device));
    }
  }
  return keys;
}

void replace(Instruction &old, Value *value) {
  old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

// Through the table's address, or one that is computed from it in one step.
SmallVector<LoadInst *> loads_from(Value &table) {
  SmallVector<Value *> users(table.users());
  for (User *user : table.users())
    if (isa<GetElementPtrInst>(user)) append_range(users, user->users());
  SmallVector<LoadInst *> loads;
  for (Value *user : users)
    if (auto *load = dyn_cast<LoadInst>(user); load && load->getType()->isPointerTy()) loads.push_back(load);
  return loads;
}

void lower_virtual_call(Value &table, uint64_t class_key) {
  for (LoadInst *load : loads_from(table)) {
    int64_t offset = 0;
    if (GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout()) !=
            &table ||
        offset < 0)
      continue;
    IRBuilder<> builder(load);
    replace(*load, call_lookup(builder, builtin::virtual_function, load->getType(),
                               {&table, builder.getInt64(class_key), builder.getInt64(offset)}));
  }
}

// -fsanitize=cfi and -fvirtual-function-elimination test and read a table in one step.
void split_checked_loads(Module &device) {
  Function *checked = Intrinsic::getDeclarationIfExists(&device, Intrinsic::type_checked_load);
  if (!checked) return;
  for (User *user : make_early_inc_range(checked->users())) {
    auto &call = cast<CallInst>(*user);
    IRBuilder<> builder(&call);
    Value *table = call.getArgOperand(0);
    builder.CreateIntrinsic(Intrinsic::type_test, {table, call.getArgOperand(2)});
    // For a pointer to a member, that is already the place in the table.
    Value *place = isa<GetElementPtrInst>(table) ? table : builder.CreatePtrAdd(table, call.getArgOperand(1));
    Value *function = builder.CreateLoad(builder.getPtrTy(), place);
    for (User *part : make_early_inc_range(call.users()))
      replace(cast<Instruction>(*part), part->getType()->isPointerTy() ? function : builder.getTrue());
    call.eraseFromParent();
  }
}

// The callee becomes the address of a function, or that of its place in the table.
void lower_member_call(Value &table, uint64_t class_key) {
  for (LoadInst *load : loads_from(table)) {
    for (User *user : load->users())
      if (auto *callee = dyn_cast<PHINode>(user)) {
        IRBuilder<> builder(callee->getParent(), callee->getParent()->getFirstInsertionPt());
        CallInst *lookup = call_lookup(builder, builtin::member_function, callee->getType(),
                                       {callee, builder.getInt64(class_key)});
        callee->replaceUsesWithIf(lookup, [&](const Use &use) { return use.getUser() != lookup; });
      }
    replace(*load, load->getPointerOperand());
  }
}

// A program's own code would load the object's address anew for the sum.
void lower_offset(GetElementPtrInst &sum) {
  using namespace PatternMatch;
  if (sum.getNumIndices() != 1 || !sum.getSourceElementType()->isIntegerTy(8)) return;
  Value *distance = sum.getOperand(1);
  if (Value *part = nullptr; match(distance, m_Add(m_Value(part), m_ConstantInt()))) distance = part;
  auto *load = dyn_cast<LoadInst>(distance);
  if (!load) return;
  int64_t offset = 0;
  Value *table = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, sum.getDataLayout());
  if (offset > offset_to_top || !match(table, m_Load(m_Specific(sum.getPointerOperand())))) return;
  IRBuilder<> builder(load);
  replace(*load,
          call_lookup(builder, builtin::table_offset, load->getType(), {table, builder.getInt64(offset)}));
}

// -fsanitize=function reads the bytes before a function, which are the host's.
void skip_signature_checks(const CallBase &call) {
  for (User *place : call.getCalledOperand()->users())
    if (isa<GetElementPtrInst>(place))
      for (User *user : place->users())
        if (auto *load = dyn_cast<LoadInst>(user); load && load->hasMetadata(LLVMContext::MD_nosanitize))
          load->replaceAllUsesWith(Constant::getNullValue(load->getType()));
}

} // namespace

CallInst *call_lookup(IRBuilder<> &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  FunctionCallee lookup = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false));
  cast<Function>(lookup.getCallee())->setDoesNotAccessMemory();
  cast<Function>(lookup.getCallee())->setWillReturn();
  return builder.CreateCall(lookup, arguments);
}

void lower_table_reads(Module &device) {
  const class_keys keys = number_classes(device);
  split_checked_loads(device);
  for (CallInst *test : type_tests(device)) {
    const Metadata *type = cast<MetadataAsValue>(test->getArgOperand(1))->getMetadata();
    const auto *name = dyn_cast<MDString>(type);
    if (auto *slot = dyn_cast<GetElementPtrInst>(test->getArgOperand(0)))
      lower_member_call(*slot->getPointerOperand(),
                        name ? class_of_member_pointer(name->getString()) : key_of_local_classes(device));
    else
      lower_virtual_call(*test->getArgOperand(0), name ? xxh3_64bits(name->getString()) : keys.lookup(type));
    erase_test(*test);
  }
  for (Function &function : device)
    for (Instruction &instruction : instructions(function))
      if (auto *sum = dyn_cast<GetElementPtrInst>(&instruction))
        lower_offset(*sum);
      else if (const auto *call = dyn_cast<CallBase>(&instruction); call && call->isIndirectCall())
        skip_signature_checks(*call);
}

void remove_type_tests(Module &host) {
  if (program_wants_type_tests.value_or(false)) return;
  // Those of -fsanitize=cfi have other uses.
  for (CallInst *test : type_tests(host))
    if (all_of(test->users(), IsaPred<AssumeInst>)) erase_test(*test);
  removeFromUsedLists(host, [](Constant *used) {
    return is_virtual_table(*used) && cast<GlobalValue>(used)->hasAvailableExternallyLinkage();
  });
}

} // namespace falx::frontend
