#include "frontend/throws.hpp"

#include "abi/builtin_table.hpp"
#include "abi/failures.hpp"
#include "frontend/standard_library.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::frontend {
namespace {

using namespace llvm;

struct thrown {
  std::string type;
  std::string what;
  SmallVector<Value *, 2> numbers; // one for each %zu of `what`
};

StringRef constant_text(const CallInst &call, unsigned position) {
  StringRef text;
  return position < call.arg_size() && getConstantStringInfo(call.getArgOperand(position), text) ? text : "";
}

// The constructor's first argument is mostly the message.
thrown describe_expression(const CallInst &allocation) {
  thrown found{"an exception"};
  for (const User *user : allocation.users()) {
    const auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getArgOperand(0) != &allocation) continue;
    if (call->getCalledOperand()->getName() != "__cxa_throw") {
      if (found.what.empty()) found.what = constant_text(*call, 1);
      continue;
    }
    const std::string name = demangle(call->getArgOperand(1)->getName());
    if (StringRef type = name; type.consume_front("typeinfo for ")) found.type = type;
  }
  return found;
}

// "out_of_range_fmt" for std::__throw_out_of_range_fmt, in libstdc++ or libc++.
std::string helper_name(const Function &function) {
  if (!function.getName().contains("__throw_") || !is_from_standard_library(function) ||
      !function.getReturnType()->isVoidTy())
    return {};
  const std::string name = demangle(function.getName());
  StringRef rest = name;
  if (!rest.consume_front("std::__throw_") && !rest.consume_front("std::__1::__throw_")) return {};
  return rest.take_while([](char letter) { return isAlpha(letter) || letter == '_'; }).str();
}

thrown describe_helper(CallInst &call, StringRef name) {
  const bool has_format = name.consume_back("_fmt");
  StringRef what = constant_text(call, 0);
  if (has_format) what.consume_front("%s: ");
  thrown found{"std::" + name.str(), what.str()};
  for (Value *argument : call.args())
    if (has_format && argument->getType()->isIntegerTy(64)) found.numbers.push_back(argument);
  return found;
}

std::optional<thrown> thrown_by(CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee) return std::nullopt;
  const StringRef name = callee->getName();
  if (name == "__cxa_allocate_exception") return describe_expression(call);
  if (name == "__cxa_rethrow") return thrown{"an exception"};
  if (name == "__cxa_throw_bad_array_new_length") return thrown{"std::bad_array_new_length"};
  if (name == "__cxa_bad_cast") return thrown{"std::bad_cast"};
  if (name == "__cxa_bad_typeid") return thrown{"std::bad_typeid"};
  if (const std::string helper = helper_name(*callee); !helper.empty()) return describe_helper(call, helper);
  return std::nullopt;
}

void fail_instead(CallInst &call, thrown exception) {
  constexpr size_t longest_part = 300; // so that all fits a failure_record
  std::string text = "it throws " + exception.type.substr(0, longest_part);
  if (!exception.what.empty()) text += " (\"" + exception.what.substr(0, longest_part) + "\")";
  text += ", and kernels cannot catch exceptions.";
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments = {builder.CreateGlobalString(text, "failure")};
  const bool has_numbers = !exception.numbers.empty();
  if (has_numbers) {
    exception.numbers.resize(2, builder.getInt64(0));
    arguments.insert(arguments.begin(), builder.getInt32(static_cast<uint32_t>(failure_kind::with_numbers)));
    append_range(arguments, exception.numbers);
  }
  SmallVector<Type *> types;
  for (const Value *argument : arguments) types.push_back(argument->getType());
  builder
      .CreateCall(call.getModule()->getOrInsertFunction(has_numbers ? builtin::fail_with : builtin::fail,
                                                        FunctionType::get(builder.getVoidTy(), types, false)),
                  arguments)
      ->setDoesNotReturn();
  changeToUnreachable(&call);
}

} // namespace

void lower_throws(Module &device) {
  for (Function &function : device) {
    // All are described first, as one throw may be in the operand of another.
    std::vector<std::pair<WeakVH, thrown>> throws;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (std::optional<thrown> found = thrown_by(*call)) throws.emplace_back(call, std::move(*found));
    for (auto &[call, exception] : throws)
      if (call) fail_instead(cast<CallInst>(*call), std::move(exception));
    if (!throws.empty()) removeUnreachableBlocks(function);
  }
}

} // namespace falx::frontend
