#include "frontend/device_roots.hpp"

#include "abi/builtin_table.hpp"
#include "frontend/annotations.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::frontend {

using namespace llvm;

namespace {

attribute_value read_attribute(const Module &host, Constant *arguments) {
  const auto word = [&](uint64_t index) {
    Constant *bits = ConstantFoldLoadFromConstPtr(arguments, Type::getInt64Ty(host.getContext()),
                                                  APInt(64, index * sizeof(uint64_t)), host.getDataLayout());
    return cast<ConstantInt>(bits)->getZExtValue();
  };
  return {word(0), {word(1), word(2), word(3)}};
}

Constant *take_name_tag(Function &entry) {
  for (Instruction &instruction : instructions(entry))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && call->getCalledOperand()->getName() == builtin::name_kernel) {
      auto *tag = cast<Constant>(call->getArgOperand(0));
      call->eraseFromParent();
      return tag;
    }
  llvm_unreachable("a kernel's entry starts by naming the kernel");
}

// Whether it is sycl::detail::kernel_named<Name>, whatever the inline namespace between the two is called.
bool is_name_tag(StringRef symbol) {
  size_t length = 0;
  return symbol.consume_front("_ZN4sycl") && !symbol.consumeInteger(10, length) &&
         symbol.substr(length).starts_with("6detail12kernel_namedI");
}

void declare_other_name_tags(Module &host, const device_roots &roots) {
  for (GlobalVariable &variable : host.globals()) {
    if (!is_name_tag(variable.getName()) ||
        any_of(roots.on_host, [&](const host_kernel &kernel) { return kernel.name_tag == &variable; }))
      continue;
    variable.setInitializer(nullptr);
    variable.setComdat(nullptr);
    variable.setLinkage(GlobalValue::ExternalLinkage);
    variable.setDSOLocal(false);
  }
}

// The form of a virtual destructor that also frees the object, which only a virtual call reaches.
bool is_deleting_destructor(const Function &function) {
  return function.getName().ends_with("D0Ev") && StringRef(demangle(function.getName())).contains("::~");
}

void read_annotations(Module &host, device_roots &roots) {
  GlobalVariable *annotations = host.getNamedGlobal("llvm.global.annotations");
  if (!annotations) return;

  SmallVector<Constant *> others;
  for (const Use &operand : annotations->getInitializer()->operands()) {
    auto *annotation = cast<Constant>(operand);
    auto *function = dyn_cast<Function>(annotation->getOperand(0)->stripPointerCasts());
    StringRef text;
    if (!function || !getConstantStringInfo(annotation->getOperand(1), text) || !text.starts_with("falx.")) {
      others.push_back(annotation);
    } else if (text.consume_front(attribute_prefix)) {
      roots.notes[function->getName()].attributes.push_back(
          {text.str(), read_attribute(host, cast<Constant>(annotation->getOperand(4)))});
    } else if (text.consume_front(property_prefix)) {
      roots.notes[function->getName()].properties.push_back(
          {text.str(), read_attribute(host, cast<Constant>(annotation->getOperand(4)))});
    } else if (text.consume_front(identity_prefix)) {
      roots.notes[function->getName()].identity = text;
    } else if (text.consume_front(captures_prefix)) {
      roots.notes[function->getName()].captures = text;
    } else if (text == calls_kernel_annotation) {
      roots.notes[function->getName()].calls_kernel = true;
    } else if (text == stores_halves_annotation) {
      roots.notes[function->getName()].only_stores_halves = true;
    } else if (function->isDeclaration()) {
      if (text == external_annotation) roots.imports.insert(function->getName());
    } else if (text == external_annotation) {
      if (!is_deleting_destructor(*function)) roots.externals.insert(function);
    } else if (text.consume_front(description_prefix)) {
      kernel_description &kernel = roots.kernels[function] = read_description(text);
      kernel.symbol = function->getName();
    }
  }

  if (!others.empty()) {
    Constant *list = ConstantArray::get(ArrayType::get(others[0]->getType(), others.size()), others);
    auto *kept = new GlobalVariable(host, list->getType(), false, GlobalValue::AppendingLinkage, list);
    kept->setSection(annotations->getSection());
    kept->takeName(annotations);
  }
  annotations->eraseFromParent();
}

} // namespace

device_roots take_device_roots(Module &host) {
  device_roots roots;
  read_annotations(host, roots);
  for (GlobalAlias &alias : host.aliases())
    if (!alias.hasLocalLinkage() &&
        roots.externals.contains(dyn_cast_or_null<Function>(alias.getAliaseeObject())))
      roots.external_aliases.push_back(&alias);
  for (const auto &kernel : roots.kernels)
    roots.on_host.push_back({kernel.first, take_name_tag(*kernel.first)});
  declare_other_name_tags(host, roots);
  removeFromUsedLists(host, [&](Constant *used) { return roots.kernels.contains(dyn_cast<Function>(used)); });
  roots.offers = find_offers(host, roots.imports);
  return roots;
}

device_roots take_matching_roots(Module &other_parse, const device_roots &of_host, const std::string &how) {
  device_roots roots = take_device_roots(other_parse);
  StringMap<std::pair<Function *, kernel_description>> by_identity;
  for (auto &kernel : roots.kernels.takeVector())
    by_identity[roots.notes[kernel.first->getName()].identity] = kernel;
  roots.on_host.clear();

  for (const host_kernel &kernel : of_host.on_host) {
    const function_notes &notes = of_host.notes.at(kernel.entry->getName());
    const auto match = by_identity.find(notes.identity);
    if (match == by_identity.end()) continue;
    const auto &[entry, description] = match->second;
    if (const std::string &captures = roots.notes[entry->getName()].captures; captures != notes.captures)
      roots.mismatches.push_back(
          llvm::formatv("kernel '{0}' at {1} captures {2} on the host, but {3} {4}. Use the same variables "
                        "in both branches, or list the captures",
                        description.name, description.source, notes.captures, captures, how));
    roots.kernels.insert(match->second);
    roots.on_host.push_back(kernel);
  }
  return roots;
}

void remove_matched_roots(device_roots &of_host, const device_roots &matched) {
  DenseSet<const Function *> entries;
  for (const host_kernel &kernel : matched.on_host) entries.insert(kernel.entry);
  erase_if(of_host.on_host, [&](const host_kernel &kernel) { return entries.contains(kernel.entry); });
  of_host.kernels.remove_if([&](const auto &kernel) { return entries.contains(kernel.first); });
  of_host.externals.clear();
  of_host.external_aliases.clear();
  if (of_host.kernels.empty()) of_host.offers.clear();
}

} // namespace falx::frontend
