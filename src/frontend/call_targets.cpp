#include "frontend/call_targets.hpp"

#include "abi/builtin_table.hpp"
#include "abi/device_library.hpp"
#include "frontend/extract.hpp"
#include "frontend/host_addresses.hpp"
#include "frontend/run_time_needs.hpp"
#include "frontend/standard_library.hpp"
#include "frontend/type_information.hpp"
#include "frontend/virtual_tables.hpp"

#include <sycl/aspect.hpp>

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

namespace falx::frontend {
namespace {

using namespace llvm;

std::string signature_of(const Type &type) {
  std::string text;
  raw_string_ostream(text) << type;
  return text;
}

int64_t number_in(const Value *constant) { return cast<ConstantInt>(constant)->getSExtValue(); }

uint64_t key_in(const Value *constant) { return cast<ConstantInt>(constant)->getZExtValue(); }

void add_lookups(const CallInst &call, std::set<lookup> &lookups) {
  const StringRef name = call.getCalledOperand()->getName();
  if (name == builtin::table_offset)
    lookups.insert({.kind = lookup_kind::table_offset, .offset = number_in(call.getArgOperand(1))});
  if (name == builtin::virtual_function)
    lookups.insert(
        {lookup_kind::virtual_function, "", key_in(call.getArgOperand(1)), number_in(call.getArgOperand(2))});
  if (name == builtin::cast_offset)
    lookups.insert({.kind = lookup_kind::cast,
                    .class_key = key_in(call.getArgOperand(1)),
                    .other_key = key_in(call.getArgOperand(2))});
  if (name == "qsort" || name == "bsearch") lookups.insert({lookup_kind::function_pointer, "i32 (ptr, ptr)"});
  if (isa<Function, InlineAsm>(call.getCalledOperand())) return;
  const auto *source = dyn_cast<CallInst>(call.getCalledOperand());
  const StringRef how = source ? source->getCalledOperand()->getName() : "";
  if (how == builtin::member_function)
    lookups.insert({lookup_kind::member_pointer, signature_of(*call.getFunctionType()),
                    key_in(source->getArgOperand(1))});
  if (how != builtin::virtual_function)
    lookups.insert({lookup_kind::function_pointer, signature_of(*call.getFunctionType())});
}

// The headers give such a function to a builtin, which the code generator inlines.
bool is_body_of_builtin(const Function &function) {
  return is_from_sycl(function) && function.getName().contains("8__invoke");
}

// Whether a call of it needs the target of that name from another file.
bool is_left_to_its_file(const Function &function, const device_roots &roots) {
  return function.isDeclaration() && may_be_virtual(function) &&
         !roots.imports.contains(function.getName()) && !is_from_standard_library(function) &&
         !function.doesNotReturn();
}

class describer {
public:
  describer(Module &host, const Module &source, Module &device, device_roots &roots)
      : host_(host), source_(source), device_(device), roots_(roots) {}

  void run() {
    for (const offer &each : roots_.offers)
      if (GlobalValue *object = device_.getNamedValue(each.object)) add(each.name, *object, each.has_address);
    for (GlobalVariable &table : device_.globals())
      if (is_virtual_table(table)) add_table(table);
    for (Function &function : device_) {
      const bool has_address = !is_body_of_builtin(function) && any_of(function.uses(), takes_address);
      if (has_address || is_left_to_its_file(function, roots_))
        add(function.getName(), function, has_address);
    }
    for (const auto &[index, object] : own_)
      if (auto *function = dyn_cast<Function>(object)) describe_function(index, *function);
    for (auto &[entry, kernel] : roots_.kernels) kernel.calls = needs_of(*device_.getFunction(kernel.symbol));
    for (const Function *external : roots_.externals)
      roots_.calls_of_exports.add(needs_of(*device_.getFunction(external->getName())));
    name_symbols();
  }

private:
  // What a function or a constant names.
  struct mentions {
    call_needs needs;
    SmallSetVector<const GlobalObject *, 4> others;
  };

  call_target &target_at(uint32_t index) { return roots_.call_targets[index].target; }

  uint32_t add(StringRef name, GlobalValue &object, bool has_address) {
    const auto [place, is_new] = roots_.call_target_positions.try_emplace(name, roots_.call_targets.size());
    const uint32_t index = place->second;
    const GlobalValue *original = source_.getNamedValue(name);
    if (is_new)
      roots_.call_targets.push_back(
          {{.name = name.str(), .is_local = !original || original->hasLocalLinkage()}});
    if (has_address && !std::exchange(target_at(index).has_address, true))
      roots_.call_targets[index].address = host_address_of(host_, source_, object);
    own_[index] = &object;
    if (name == object.getName()) positions_[&object] = index;
    return index;
  }

  void add_table(GlobalVariable &table) {
    const uint32_t index = add(table.getName(), table, true);
    target_at(index).is_table = true;
    if (table.isDeclaration()) return;
    std::vector<table_word> words;
    for (Constant *word : words_of(table))
      if (auto *function = dyn_cast<Function>(word))
        words.push_back({.function = add(function->getName(), *function, false)});
      else
        words.push_back({word->isNullValue() ? 0 : number_in(word->getOperand(0))});
    call_target &target = target_at(index);
    target.is_defined = true;
    target.words = std::move(words);
    if (const GlobalVariable *original = source_.getNamedGlobal(table.getName()))
      target.classes = classes_of(*original);
    SmallVector<MDNode *> notes;
    table.getMetadata(LLVMContext::MD_type, notes);
    for (const MDNode *note : notes)
      target.points.insert({mdconst::extract<ConstantInt>(note->getOperand(0))->getSExtValue(),
                            mdconst::extract<ConstantInt>(note->getOperand(1))->getZExtValue()});
  }

  bool can_call(const Function &function) const {
    // The linker may give a weak function's address to another one.
    const Function *original = source_.getFunction(function.getName());
    return !function.isVarArg() && !(original && original->hasWeakAnyLinkage()) &&
           (!function.isDeclaration() || devices_have(function.getName()) ||
            (roots_.imports.contains(function.getName()) && !may_be_virtual(function)));
  }

  void describe_function(uint32_t index, const Function &function) {
    call_target &target = target_at(index);
    target.signature = signature_of(*function.getFunctionType());
    if (!can_call(function)) return;
    target.is_defined = true;
    target.needs.add(needs_of(function));
    const function_needs needs = roots_.needs.lookup(function.getName());
    target.needs.constants.insert(needs.constants.begin(), needs.constants.end());
    target.uses_doubles |= needs.aspects[static_cast<size_t>(sycl::aspect::fp64)] ||
                           (function.isDeclaration() && function.getReturnType()->isDoubleTy());
  }

  void add_mention(mentions &found, const Use &use) const {
    const auto *constant = dyn_cast_or_null<Constant>(use.get());
    if (!constant || isa<ConstantData, BlockAddress>(constant)) return;
    const auto *object = dyn_cast<GlobalObject>(constant);
    if (!object) {
      for (const Use &operand : constant->operands()) add_mention(found, operand);
      return;
    }
    const auto *call = dyn_cast<CallInst>(use.getUser());
    const bool is_plain_call =
        call && call->isCallee(&use) && !is_left_to_its_file(cast<Function>(*object), roots_);
    if (const auto target = positions_.find(object); target != positions_.end() && !is_plain_call)
      found.needs.targets.insert(target->second);
    else
      found.others.insert(object);
  }

  const mentions &mentions_of(const GlobalObject &object) {
    const auto [place, is_new] = mentions_.try_emplace(&object);
    if (!is_new) return place->second;
    for (const Use &operand : object.operands()) add_mention(place->second, operand);
    if (const auto *function = dyn_cast<Function>(&object))
      for (const Instruction &instruction : instructions(*function)) {
        for (const Use &operand : instruction.operands()) add_mention(place->second, operand);
        if (const auto *call = dyn_cast<CallInst>(&instruction))
          add_lookups(*call, place->second.needs.lookups);
      }
    return place->second;
  }

  call_needs needs_of(const Function &root) {
    call_needs total;
    SetVector<const GlobalObject *> reached;
    reached.insert(&root);
    for (size_t next = 0; next < reached.size(); ++next) {
      const mentions &own = mentions_of(*reached[next]);
      total.add(own.needs);
      reached.insert_range(own.others);
    }
    return total;
  }

  void name_symbols() {
    for (const auto &[index, object] : own_) {
      const call_target &target = target_at(index);
      auto *function = dyn_cast<Function>(object);
      if (target.has_address) {
        auto *address =
            new GlobalVariable(device_, Type::getInt8Ty(device_.getContext()), true,
                               GlobalValue::ExternalLinkage, nullptr, target.name + address_suffix);
        object->replaceUsesWithIf(address, [&](const Use &use) { return !function || takes_address(use); });
      }
      if (function && can_call(*function)) export_as(*function, target.name + function_suffix);
    }
    for (const auto &[index, object] : own_)
      if (auto *function = dyn_cast<Function>(object); function && is_left_to_its_file(*function, roots_))
        function->setName(function->getName() + function_suffix);
    for (GlobalVariable &table : make_early_inc_range(device_.globals()))
      if (positions_.contains(&table)) table.eraseFromParent();
    for (Function &function : make_early_inc_range(device_)) {
      function.removeDeadConstantUsers();
      if (function.isDeclaration() && function.use_empty() && positions_.contains(&function))
        function.eraseFromParent();
    }
  }

  Module &host_;
  const Module &source_;
  Module &device_;
  device_roots &roots_;
  MapVector<uint32_t, GlobalValue *> own_; // the targets that this parse has
  DenseMap<const GlobalValue *, uint32_t> positions_;
  std::map<const GlobalObject *, mentions> mentions_;
};

bool has_lookups(const Function &function, const device_roots &roots) {
  std::set<lookup> lookups;
  for (const Instruction &instruction : instructions(function))
    if (const auto *call = dyn_cast<CallInst>(&instruction)) add_lookups(*call, lookups);
  return !lookups.empty() || is_left_to_its_file(function, roots);
}

} // namespace

void mark_fallible_calls(Module &device, const device_roots &roots) {
  CallGraph graph(device);
  for (Function &function : device) {
    if (has_lookups(function, roots)) function.addFnAttr(may_fail_attribute);
    graph.getExternalCallingNode()->addCalledFunction(nullptr, graph[&function]);
  }
  // Recursion may also pass through other files.
  for (const auto &import : roots.imports)
    if (const Function *imported = device.getFunction(import.getKey()))
      for (const Function *external : roots.externals)
        graph[imported]->addCalledFunction(nullptr, graph[device.getFunction(external->getName())]);
  for (auto group = scc_begin(&graph); !group.isAtEnd(); ++group)
    if (group.hasCycle())
      for (CallGraphNode *member : *group) member->getFunction()->addFnAttr(may_fail_attribute);
}

void describe_call_targets(Module &host, const Module &source, Module &device, device_roots &roots) {
  describer(host, source, device, roots).run();
}

void add_salt(Module &device, StringRef salt) {
  for (GlobalValue &global : device.global_values())
    if (global.getName().ends_with(function_suffix) || global.getName().ends_with(address_suffix))
      global.setName(global.getName() + salt);
}

} // namespace falx::frontend
