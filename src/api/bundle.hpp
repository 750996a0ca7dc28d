// What is behind kernel ids, kernels and bundles. An id is a runtime::kernel.
#pragma once

#include "api/context.hpp"
#include "runtime/programs/kernel.hpp"

namespace falx::api {

// The values that specialization constants were given.
class constant_values {
public:
  void set(const void *id, const void *value, size_t bytes);
  void add_missing(const constant_values &other) {
    values_.insert(other.values_.begin(), other.values_.end());
  }
  // The default value is at `id` itself.
  const void *find(const void *id) const;
  bool empty() const { return values_.empty(); }

private:
  std::map<const void *, std::shared_ptr<const void>> values_;
};

using kernel_list = std::vector<runtime::kernel *>;
struct kernel_state;

struct bundle_state {
  // The kernel as the bundle has it.
  runtime::kernel &version_of(runtime::kernel &code) const {
    const auto found = linked.find(code.tag());
    return found == linked.end() ? code : *found->second;
  }

  context_ptr owner;
  device_list devices;
  kernel_list kernels;
  constant_values constants;
  std::vector<native_object> programs;              // of the application's own
  std::map<const void *, runtime::kernel *> linked; // with some of those, by their tags

  // A bundle hands out the same object while one is alive.
  std::mutex mutex;
  std::map<const runtime::kernel *, std::weak_ptr<kernel_state>> objects;
};

using bundle_ptr = std::shared_ptr<bundle_state>;

// It has either code or a native kernel.
struct kernel_state {
  bundle_ptr bundle;
  runtime::kernel *code;
  native_object made_from;
};

// Throws unless there are some, and all are in the context.
void check_devices(const context_state &owner, const device_list &devices);

// Empty if the device has what the kernel needs.
std::string why_incompatible(const runtime::kernel &code, const runtime::device &target);
inline bool runs_on(const runtime::kernel &code, const runtime::device &target) {
  return target.usable() && why_incompatible(code, target).empty();
}

} // namespace falx::api
