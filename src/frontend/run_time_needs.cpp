#include "frontend/run_time_needs.hpp"

#include "abi/device_heap.hpp"
#include "abi/device_library.hpp"
#include "abi/failures.hpp"

namespace falx::frontend {

llvm::SmallVector<constant_description, 2> run_time_needs(const llvm::Function &function) {
  const std::string_view name = function.isDeclaration() ? function.getName() : "";
  llvm::SmallVector<constant_description, 2> needed;
  if (may_fail(name) || function.hasFnAttribute(may_fail_attribute))
    needed.push_back({failure_channel_key, sizeof(failure_channel), alignof(failure_channel)});
  if (uses_heap(name)) needed.push_back({device_heap_key, sizeof(void *), alignof(void *)});
  return needed;
}

} // namespace falx::frontend
