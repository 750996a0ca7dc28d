// What the mock drivers share: calls that fail on demand, and a list of their allocations.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace mock {

// For tests. `decide` sees each call, one at a time.
void fail_when(std::function<bool(const std::string &function)> decide);
std::vector<size_t> live_allocation_sizes();

// For drivers.
bool is_to_fail(const char *function);
void *allocate(size_t bytes);
void release(void *memory);

} // namespace mock
#pragma GCC visibility pop
