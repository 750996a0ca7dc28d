// The library's copy of a property_list.
#pragma once

#include "api/handles.hpp"

namespace falx::api {

using sycl::detail::property_key;
using sycl::detail::property_set;

class properties {
public:
  properties() = default;
  explicit properties(const property_set &given) : present_(given.present), values_(share(given.values)) {}

  bool has(property_key key) const { return (present_ >> static_cast<unsigned>(key) & 1) != 0; }
  void add(property_key key) { present_ |= uint64_t{1} << static_cast<unsigned>(key); }
  // Null without use_mutex.
  const sycl::detail::mutex_calls *mutex() const;

  // It is valid as long as this object.
  property_set lent() const { return {present_, lend(values_)}; }

private:
  uint64_t present_ = 0;
  std::shared_ptr<void> values_;
};

} // namespace falx::api
