#include "api/properties.hpp"

namespace falx::api {
namespace {

struct property_value {
  property_key key;
  std::shared_ptr<void> value; // the program's object
  std::shared_ptr<property_value> next;
};

const void *find_value(const void *values, property_key key) {
  for (const auto *each = static_cast<const property_value *>(values); each; each = each->next.get())
    if (each->key == key) return each->value.get();
  return nullptr;
}

} // namespace

const sycl::detail::mutex_calls *properties::mutex() const {
  return static_cast<const sycl::detail::mutex_calls *>(find_value(values_.get(), property_key::use_mutex));
}

extern "C" {

raw_handle falx_property_add(raw_handle values, property_key key, raw_handle value) noexcept {
  return give(std::make_shared<property_value>(key, share(value), share<property_value>(values)));
}

const void *falx_property_find(raw_handle values, property_key key) noexcept {
  return find_value(values.state, key);
}
}

} // namespace falx::api
