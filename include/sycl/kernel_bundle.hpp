// Sets of kernels, with values for their specialization constants.
#pragma once

#include <sycl/detail/bundle_handle.hpp>
#include <sycl/specialization_constant.hpp>

#include <algorithm>

FALX_BEGIN_NAMESPACE

// Falx compiles each kernel by itself, so an image is one kernel, and has the layout of its id.
template <bundle_state State> class device_image {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id &wanted) const noexcept { return wanted == kernel_; }
  bool has_kernel(const kernel_id &wanted, const device &target) const noexcept {
    return has_kernel(wanted) && detail::runs_on(wanted, target);
  }

  friend bool operator==(const device_image &left, const device_image &right) {
    return left.kernel_ == right.kernel_;
  }
  friend bool operator!=(const device_image &left, const device_image &right) { return !(left == right); }

private:
  friend detail::internals;
  friend std::hash<device_image>;
  explicit device_image(kernel_id only) : kernel_(std::move(only)) {}

  kernel_id kernel_;
};

template <bundle_state State> class kernel_bundle : public detail::bundle_handle {
public:
  using device_image_iterator = const device_image<State> *;

  kernel_bundle() = delete;

  template <bundle_state S = State, FALX_REQUIRES(S == bundle_state::executable)>
  kernel get_kernel(const kernel_id &wanted) const {
    return find_kernel(wanted);
  }
  template <class Name, bundle_state S = State, FALX_REQUIRES(S == bundle_state::executable)>
  kernel get_kernel() const {
    return find_kernel(get_kernel_id<Name>());
  }

  template <auto &Id> bool has_specialization_constant() const noexcept {
    return detail::falx_bundle_uses_constant(state_, &Id);
  }
  template <auto &Id, bundle_state S = State, FALX_REQUIRES(S == bundle_state::input)>
  void set_specialization_constant(detail::constant_type<Id> value) {
    detail::check(detail::falx_bundle_set_constant(state_, &Id, std::addressof(value), sizeof value));
  }
  template <auto &Id> detail::constant_type<Id> get_specialization_constant() const {
    return *static_cast<const detail::constant_type<Id> *>(detail::falx_bundle_find_constant(state_, &Id));
  }

  device_image_iterator begin() const { return images_.begin(); }
  device_image_iterator end() const { return images_.end(); }

  friend bool operator==(const kernel_bundle &left, const kernel_bundle &right) {
    return detail::falx_bundle_equals(left.state_, right.state_);
  }
  friend bool operator!=(const kernel_bundle &left, const kernel_bundle &right) { return !(left == right); }

private:
  friend detail::internals;
  explicit kernel_bundle(detail::counted state)
      : bundle_handle(std::move(state)), images_(detail::falx_bundle_kernel_ids(state_)) {}

  detail::list<device_image<State>> images_;
};

namespace detail {

template <bundle_state State> kernel_bundle<State> as_bundle(const reply &result) {
  return internals::make<kernel_bundle<State>>(object_in(result));
}

template <class Bundles> auto handles_of(const Bundles &bundles) {
  std::conditional_t<true, std::vector<raw_handle>, Bundles> handles;
  for (const auto &each : bundles) handles.push_back(internals::state(each));
  return handles;
}

template <bundle_state To, bundle_state From>
kernel_bundle<To> advance(const std::vector<kernel_bundle<From>> &bundles,
                          const std::vector<device> *devices) {
  const handle_span targets = devices ? span_of(*devices) : handle_span();
  return as_bundle<To>(falx_bundle_advance(span_of(handles_of(bundles)), devices ? &targets : nullptr, To));
}

template <class Selector, bundle_state State>
inline constexpr bool selects_images = std::is_invocable_v<Selector &, const device_image<State> &>;

} // namespace detail

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return detail::as_bundle<State>(
      detail::falx_bundle_make(State, detail::internals::state(owner), detail::span_of(devices), nullptr));
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices,
                                       const std::vector<kernel_id> &kernels) {
  const detail::handle_span ids = detail::span_of(kernels);
  return detail::as_bundle<State>(
      detail::falx_bundle_make(State, detail::internals::state(owner), detail::span_of(devices), &ids));
}
template <bundle_state State, class Selector, FALX_REQUIRES(detail::selects_images<Selector, State>)>
kernel_bundle<State> get_kernel_bundle(const context &owner, const std::vector<device> &devices,
                                       Selector selector) {
  std::vector<kernel_id> chosen = get_kernel_bundle<State>(owner, devices).get_kernel_ids();
  const auto rejected = [&](const kernel_id &each) {
    const auto image = detail::internals::make<device_image<State>>(each);
    return !selector(image);
  };
  chosen.erase(std::remove_if(chosen.begin(), chosen.end(), rejected), chosen.end());
  return get_kernel_bundle<State>(owner, devices, chosen);
}
template <bundle_state State, class Selector, FALX_REQUIRES(detail::selects_images<Selector, State>)>
kernel_bundle<State> get_kernel_bundle(const context &owner, Selector selector) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), std::move(selector));
}

template <bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<device> &devices) {
  return detail::checked(detail::falx_bundle_exists(State, detail::internals::state(owner),
                                                    detail::span_of(devices), nullptr))
             .number != 0;
}
template <bundle_state State>
bool has_kernel_bundle(const context &owner, const std::vector<device> &devices,
                       const std::vector<kernel_id> &kernels) {
  const detail::handle_span ids = detail::span_of(kernels);
  return detail::checked(detail::falx_bundle_exists(State, detail::internals::state(owner),
                                                    detail::span_of(devices), &ids))
             .number != 0;
}

#define FALX_SHORT_FORMS(function)                                                                           \
  template <bundle_state State> auto function(const context &owner) {                                        \
    return function<State>(owner, owner.get_devices());                                                      \
  }                                                                                                          \
  template <bundle_state State> auto function(const context &owner, const std::vector<kernel_id> &kernels) { \
    return function<State>(owner, owner.get_devices(), kernels);                                             \
  }                                                                                                          \
  template <class Name, bundle_state State>                                                                  \
  auto function(const context &owner, const std::vector<device> &devices) {                                  \
    return function<State>(owner, devices, {get_kernel_id<Name>()});                                         \
  }                                                                                                          \
  template <class Name, bundle_state State> auto function(const context &owner) {                            \
    return function<Name, State>(owner, owner.get_devices());                                                \
  }
FALX_SHORT_FORMS(get_kernel_bundle)
FALX_SHORT_FORMS(has_kernel_bundle)
#undef FALX_SHORT_FORMS

template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &bundles) {
  return detail::as_bundle<State>(detail::falx_bundle_join(detail::span_of(detail::handles_of(bundles))));
}

// All are templates, so that programs that use no bundle do not instantiate one.
#define FALX_STEP(name, from, to, parameter, list)                                                           \
  template <bundle_state To = bundle_state::to>                                                              \
  kernel_bundle<To> name(const parameter &input, const std::vector<device> &devices,                         \
                         const property_list & = {}) {                                                       \
    return detail::advance<To, bundle_state::from>(list, &devices);                                          \
  }                                                                                                          \
  template <bundle_state To = bundle_state::to>                                                              \
  kernel_bundle<To> name(const parameter &input, const property_list & = {}) {                               \
    return detail::advance<To, bundle_state::from>(list, nullptr);                                           \
  }
FALX_STEP(compile, input, object, kernel_bundle<bundle_state::input>, {input})
FALX_STEP(link, object, executable, kernel_bundle<bundle_state::object>, {input})
FALX_STEP(link, object, executable, std::vector<kernel_bundle<bundle_state::object>>, input)
FALX_STEP(build, input, executable, kernel_bundle<bundle_state::input>, {input})
#undef FALX_STEP

FALX_END_NAMESPACE

template <sycl::bundle_state State> struct std::hash<sycl::device_image<State>> {
  std::size_t operator()(const sycl::device_image<State> &image) const {
    return hash<sycl::kernel_id>()(image.kernel_);
  }
};

template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State> &bundle) const {
    std::size_t sum = hash<sycl::context>()(bundle.get_context());
    for (const auto &image : bundle) sum += hash<sycl::device_image<State>>()(image);
    return sum;
  }
};
