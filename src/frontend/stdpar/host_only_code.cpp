#include "frontend/stdpar/host_only_code.hpp"

#include "abi/builtin_table.hpp"
#include "abi/device_library.hpp"
#include "frontend/long_double.hpp"
#include "frontend/offers.hpp"
#include "frontend/virtual_tables.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// clang-format off
constexpr StringRef without_state[] = {
    "abs", "labs", "llabs", "memcmp", "memcpy", "memmove", "memset", "strlen", "__falx_atomic",
    "__falx_atomic_compare_exchange", "__falx_ballot", "__falx_combine_lanes", "__falx_fence", "__falx_for_each_item",
    "__falx_global_id", "__falx_group_barrier", "__falx_group_count", "__falx_group_id", "__falx_group_is_one_thread",
    "__falx_group_size", "__falx_local_id", "__falx_local_linear_id", "__falx_reduction_scratch", "__falx_rsqrt",
    "__falx_rsqrtf", "__falx_shuffle", "__falx_static_local_memory", "__falx_sub_group_barrier",
    "__falx_sub_group_capacity"};
// clang-format on

// An exception that leaves an algorithm ends the program, as a failed assertion does.
bool is_failure(StringRef name) {
  return name == builtin::fail || name == builtin::fail_with || name == builtin::note_line ||
         is_contained({"__assert_fail", "abort", "_ZSt9terminatev"}, name) ||
         name.contains("__glibcxx_assert_fail") || name.contains("__libcpp_verbose_abort");
}

bool is_safe_to_call(const Function &callee) {
  const StringRef name = callee.getName();
  if (callee.isIntrinsic())
    return !is_host_intrinsic(name) && !name.starts_with("llvm.va_") && !name.starts_with("llvm.read");
  const bool is_complex_math =
      devices_have(name) &&
      (name.starts_with('c') || name.starts_with("__mul") || name.starts_with("__div") ||
       name.starts_with("fdim")) &&
      any_of(callee.args(), [](const Argument &each) { return each.getType()->isFPOrFPVectorTy(); });
  return is_math_function(name) || is_complex_math || is_contained(without_state, name) || is_failure(name);
}

// Device code has lost its handlers, so the host's copy is asked.
bool catches(const Function *on_host) {
  return on_host && on_host->hasPersonalityFn() &&
         any_of(instructions(*on_host), [](const Instruction &each) {
           const auto *call = dyn_cast<CallBase>(&each);
           return call && call->getCalledOperand()->getName() == "__cxa_begin_catch";
         });
}

// An algorithm's image has no call targets, so such an address would mean nothing outside its kernel.
bool has_code_address(const Use &use) {
  SmallSetVector<const Value *, 4> parts;
  if (isa<Function>(use) && !takes_address(use)) return false;
  parts.insert(use);
  for (size_t next = 0; next < parts.size(); ++next) {
    if (isa<Function>(parts[next]) || is_virtual_table(*parts[next])) return true;
    if (const auto *constant = dyn_cast<Constant>(parts[next]))
      parts.insert_range(constant->operand_values());
  }
  return false;
}

class finder {
public:
  explicit finder(const Module &host) : host_(host) {}

  std::string visit(const Function &function) {
    if (on_path_.contains(&function)) return "it calls '" + demangle(function.getName()) + "' recursively";
    if (!visited_.insert(&function).second) return {};
    if (catches(host_.getFunction(function.getName()))) return "it catches exceptions";
    on_path_.insert(&function);
    for (const Instruction &instruction : instructions(function))
      if (std::string problem = problem_with(instruction); !problem.empty()) return problem;
    on_path_.erase(&function);
    return {};
  }

private:
  std::string problem_with(const Instruction &instruction) {
    if (any_of(instruction.operand_values(),
               [](const Value *each) { return is_long_double(*each->getType()); }))
      return "it uses long double";
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && !isa<Constant>(variable->getArraySize()))
      return "it has an array of variable length";
    if (any_of(instruction.operands(), [](const Use &each) { return has_code_address(each); }))
      return "it makes a polymorphic object, or takes a function's address";
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call) return {};
    if (call->isInlineAsm()) return "it has inline assembly";
    const Function *callee = call->getCalledFunction();
    if (!callee || callee->getName() == builtin::virtual_function ||
        callee->getName() == builtin::member_function)
      return "it calls a virtual function, or through a function pointer";
    const StringRef name = callee->getName();
    if (name == builtin::for_each_item) return visit(*cast<Function>(call->getArgOperand(1)));
    if (!callee->isDeclaration()) return visit(*callee);
    if (is_safe_to_call(*callee)) return {};
    if (name.starts_with("falx_stdpar_") || name.starts_with("__falx_kernel"))
      return "it calls a parallel algorithm";
    if (name == builtin::table_offset) return "it uses a virtual base class";
    return "it calls '" + demangle(name) + "'";
  }

  const Module &host_;
  SmallPtrSet<const Function *, 32> visited_, on_path_;
};

} // namespace

std::string why_host_only(const Module &host, const Function &entry) { return finder(host).visit(entry); }

} // namespace falx::frontend
