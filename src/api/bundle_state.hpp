// What is behind kernel ids, kernels and bundles.
#pragma once

#include "api/state.hpp"
#include "runtime/programs/kernel.hpp"

#include <sycl/kernel_bundle.hpp>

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

struct bundle_contents {
  // The kernel as the bundle has it.
  runtime::kernel &version_of(runtime::kernel &code) const {
    const auto found = linked.find(code.tag());
    return found == linked.end() ? code : *found->second;
  }

  sycl::context owner;
  std::vector<sycl::device> devices;
  std::vector<sycl::kernel_id> kernels;
  constant_values constants;
  std::vector<std::shared_ptr<void>> programs;      // each a cl_program of the application's own
  std::map<const void *, runtime::kernel *> linked; // with some of those, by their tags

  // A bundle hands out the same object while one is alive.
  std::mutex mutex;
  std::map<const runtime::kernel *, std::weak_ptr<void>> objects;
};

struct kernel_state {
  sycl::detail::bundle_handle bundle;
  runtime::kernel *code;           // null if it has
  std::shared_ptr<void> made_from; // a cl_kernel
};

inline runtime::kernel &state_of(const sycl::kernel_id &handle) { return state_of<runtime::kernel>(handle); }
inline kernel_state &state_of(const sycl::kernel &handle) { return state_of<kernel_state>(handle); }
inline bundle_contents &state_of(const sycl::detail::bundle_handle &handle) {
  return state_of<bundle_contents>(handle);
}

// Empty if the device can run the kernel.
std::string why_incompatible(const runtime::kernel &code, const sycl::device &target);

} // namespace falx::api
