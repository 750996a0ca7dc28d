// Discrete Fourier transforms. A descriptor holds its settings itself, and `commit` makes a plan from them.
#pragma once

#include <oneapi/mkl/detail/calls.hpp>

namespace oneapi::mkl {
namespace detail {

// In elements of its domain.
struct dft_layout {
  std::int64_t strides[4]; // the offset, and then one for each dimension
  std::int64_t distance;
};

// Pairs are for the forward and the backward direction.
struct dft_settings {
  std::size_t size;
  std::int64_t dimensions, lengths[3], batch;
  dft_layout inputs[2], outputs[2];
  double scales[2];
  bool is_double, is_real, in_place, is_split, may_destroy_input;
  bool suits_one_direction; // the strides were given for input and output
  std::uint8_t unused[2];
};

#pragma GCC visibility push(default)
extern "C" {
// The object is the plan.
outcome falx_mkl_dft_commit(raw_handle queue, const dft_settings *settings);
// The arrays are the input and then the output, unless that is the same, each as one array or as its real and
// imaginary parts.
outcome falx_mkl_dft_compute(raw_handle committed, bool is_backward, const argument *arrays,
                             std::size_t count, sycl::detail::handle_span dependencies);
}
#pragma GCC visibility pop

} // namespace detail

namespace dft {

enum class precision { SINGLE, DOUBLE };
enum class domain { REAL, COMPLEX };

// clang-format off
#define FALX_MKL_DFT_PARAMETERS(X) \
  X(FORWARD_DOMAIN) X(DIMENSION) X(LENGTHS) X(PRECISION) X(COMMIT_STATUS) X(FORWARD_SCALE) X(BACKWARD_SCALE) \
  X(NUMBER_OF_TRANSFORMS) X(COMPLEX_STORAGE) X(CONJUGATE_EVEN_STORAGE) X(PLACEMENT) X(FWD_STRIDES) X(BWD_STRIDES) \
  X(INPUT_STRIDES) X(OUTPUT_STRIDES) X(FWD_DISTANCE) X(BWD_DISTANCE) X(DESTROY_INPUT) X(THREAD_LIMIT) X(WORKSPACE) \
  X(WORKSPACE_PLACEMENT) X(WORKSPACE_BYTES) X(WORKSPACE_ESTIMATE_BYTES) X(WORKSPACE_EXTERNAL_BYTES)
// clang-format on

enum class config_param { FALX_MKL_DFT_PARAMETERS(FALX_ENUMERATOR) };
#define FALX_MKL_DFT_VALUES(X)                                                                               \
  X(COMMITTED) X(UNCOMMITTED) X(COMPLEX_COMPLEX) X(REAL_REAL) X(INPLACE) X(NOT_INPLACE) X(ALLOW) X(AVOID)
// The second names are those of oneMKL's C interface.
#define FALX_MKL_DFT_VALUE(name) name, DFTI_##name = name,
enum class config_value {
  FALX_MKL_DFT_VALUES(FALX_MKL_DFT_VALUE) WORKSPACE_AUTOMATIC,
  WORKSPACE_EXTERNAL,
  WORKSPACE_INTERNAL = WORKSPACE_AUTOMATIC
};

template <precision Precision, domain Domain> class descriptor {
  using real = std::conditional_t<Precision == precision::DOUBLE, double, float>;
  using numbers = std::vector<std::int64_t>;

public:
  descriptor(std::int64_t length) : descriptor(numbers{length}) {}
  descriptor(std::initializer_list<std::int64_t> lengths) : descriptor(numbers(lengths)) {}
  descriptor(const numbers &lengths) {
    const auto count = static_cast<std::int64_t>(lengths.size());
    if (count < 1 || count > 3)
      detail::refuse("dft", "descriptor",
                     "lengths has " + std::to_string(count) + " dimensions, and must have 1 to 3",
                     count < 1 ? detail::problem::invalid_argument : detail::problem::unimplemented);
    settings_.size = sizeof settings_;
    settings_.dimensions = count;
    settings_.batch = 1;
    settings_.scales[0] = settings_.scales[1] = 1;
    settings_.is_double = Precision == precision::DOUBLE;
    settings_.is_real = Domain == domain::REAL;
    settings_.in_place = true;
    std::uint64_t stride = 1; // the commit refuses lengths that make it wrap
    for (std::int64_t d = count; d > 0; --d) {
      const std::int64_t length = settings_.lengths[d - 1] = lengths[d - 1];
      if (length < 1)
        detail::refuse("dft", "descriptor",
                       "a length is " + std::to_string(length) + ", and must be positive");
      layouts_[0].strides[d] = settings_.is_real && d < count ? 2 * stride : stride;
      layouts_[1].strides[d] = stride;
      stride *= settings_.is_real && d == count ? length / 2 + 1 : length;
    }
  }

  void set_value(config_param name, config_value value) {
    using is = config_value;
    const auto choose = [&](bool &flag, config_value on, config_value off) {
      if (value != on && value != off) refuse("set_value", name, "cannot have this config_value");
      flag = value == on;
    };
    bool unused = false;
    switch (name) {
    case config_param::PLACEMENT: choose(settings_.in_place, is::INPLACE, is::NOT_INPLACE); break;
    case config_param::DESTROY_INPUT: choose(settings_.may_destroy_input, is::ALLOW, is::AVOID); break;
    case config_param::COMPLEX_STORAGE:
      choose(settings_.is_real ? unused : settings_.is_split, is::REAL_REAL, is::COMPLEX_COMPLEX);
      break;
    case config_param::CONJUGATE_EVEN_STORAGE:
      choose(unused, is::COMPLEX_COMPLEX, is::COMPLEX_COMPLEX);
      break;
    case config_param::WORKSPACE:
    case config_param::WORKSPACE_PLACEMENT:
      choose(has_external_workspace_, is::WORKSPACE_EXTERNAL, is::WORKSPACE_AUTOMATIC);
      break;
    default: refuse("set_value", name, "cannot be set to a config_value");
    }
    plan_ = {};
  }

  template <class T, FALX_REQUIRES(std::is_arithmetic_v<T>)> void set_value(config_param name, T value) {
    if (double *scale = scale_in(*this, name))
      *scale = static_cast<real>(value);
    else if (std::int64_t *number = number_in(*this, name); number && std::is_integral_v<T>)
      *number = static_cast<std::int64_t>(value);
    else
      refuse("set_value", name, "cannot be set to this kind of number");
    plan_ = {};
  }

  void set_value(config_param name, const numbers &strides) {
    if (strides.size() != stride_count())
      refuse("set_value", name, "needs an offset, and then one stride for each dimension");
    set_value(name, strides.data());
  }
  void set_value(config_param name, std::initializer_list<std::int64_t> strides) {
    set_value(name, numbers(strides));
  }
  template <class T, FALX_REQUIRES(std::is_integral_v<T>)>
  void set_value(config_param name, const T *strides) {
    if (!is_strides(name) || !strides) refuse("set_value", name, "cannot be set to this list of numbers");
    if (std::exchange(settings_.suits_one_direction, is_by_role(name)) != is_by_role(name))
      for (detail::dft_layout &each : layouts_) each = {{}, each.distance};
    std::copy_n(strides, stride_count(), layouts_[is_second(name)].strides);
    plan_ = {};
  }

  void get_value(config_param name, config_value *value) const {
    using is = config_value;
    switch (name) {
    case config_param::COMMIT_STATUS: *value = plan_.get() ? is::COMMITTED : is::UNCOMMITTED; break;
    case config_param::PLACEMENT: *value = settings_.in_place ? is::INPLACE : is::NOT_INPLACE; break;
    case config_param::DESTROY_INPUT: *value = settings_.may_destroy_input ? is::ALLOW : is::AVOID; break;
    case config_param::COMPLEX_STORAGE:
    case config_param::CONJUGATE_EVEN_STORAGE:
      *value = settings_.is_split ? is::REAL_REAL : is::COMPLEX_COMPLEX;
      break;
    case config_param::WORKSPACE:
    case config_param::WORKSPACE_PLACEMENT:
      *value = has_external_workspace_ ? is::WORKSPACE_EXTERNAL : is::WORKSPACE_AUTOMATIC;
      break;
    default: refuse("get_value", name, "is not a config_value");
    }
  }
  void get_value(config_param name, domain *value) const {
    if (name != config_param::FORWARD_DOMAIN) refuse("get_value", name, "is not a domain");
    *value = Domain;
  }
  void get_value(config_param name, precision *value) const {
    if (name != config_param::PRECISION) refuse("get_value", name, "is not a precision");
    *value = Precision;
  }
  void get_value(config_param name, numbers *values) const {
    if (name == config_param::LENGTHS) {
      values->assign(settings_.lengths, settings_.lengths + settings_.dimensions);
    } else {
      if (!is_strides(name)) refuse("get_value", name, "is not a list of numbers");
      const std::int64_t *strides = layouts_[is_second(name)].strides;
      values->assign(strides, strides + stride_count());
      if (is_by_role(name) != settings_.suits_one_direction) values->assign(stride_count(), 0);
    }
  }
  template <class T, FALX_REQUIRES(std::is_arithmetic_v<T>)>
  void get_value(config_param name, T *value) const {
    if (const double *scale = scale_in(*this, name)) {
      *value = static_cast<T>(*scale);
    } else if (const std::int64_t *number = number_in(*this, name)) {
      *value = static_cast<T>(*number);
    } else if (name == config_param::DIMENSION) {
      *value = static_cast<T>(settings_.dimensions);
    } else if (name >= config_param::WORKSPACE_BYTES) {
      *value = sizeof(std::complex<double>); // not zero, as programs take a null allocation for a failure
    } else {
      numbers all;
      get_value(name, &all);
      std::copy(all.begin(), all.end(), value);
    }
  }

  // A plan keeps its own workspace, and never touches this one.
  template <class Workspace> void set_workspace(Workspace &&) {
    if (!plan_.get()) refuse_uncommitted("set_workspace");
  }

  void commit(sycl::queue &queue) {
    for (int direction = 0; direction < 2; ++direction) {
      const int first = settings_.suits_one_direction ? 0 : direction;
      settings_.inputs[direction] = layouts_[first];
      settings_.outputs[direction] = layouts_[1 - first];
      settings_.inputs[direction].distance = layouts_[direction].distance;
      settings_.outputs[direction].distance = layouts_[1 - direction].distance;
    }
    plan_ = detail::object_in(detail::falx_mkl_dft_commit(detail::internals::state(queue), &settings_));
  }

  template <class... Arrays>
  sycl::event falx_compute(bool is_backward, const detail::events &dependencies,
                           const Arrays &...given) const {
    if (!plan_.get()) refuse_uncommitted(is_backward ? "compute_backward" : "compute_forward");
    const detail::argument arrays[] = {detail::pack(given)...};
    return detail::event_in(detail::falx_mkl_dft_compute(plan_, is_backward, arrays, sizeof...(given),
                                                         sycl::detail::span_of(dependencies)));
  }

private:
  static bool is_strides(config_param name) {
    return name >= config_param::FWD_STRIDES && name <= config_param::OUTPUT_STRIDES;
  }
  static bool is_by_role(config_param name) { return name >= config_param::INPUT_STRIDES; }
  static bool is_second(config_param name) {
    return name == config_param::BWD_STRIDES || name == config_param::OUTPUT_STRIDES;
  }
  std::size_t stride_count() const { return settings_.dimensions + 1; }

  template <class Self> static auto *scale_in(Self &self, config_param name) {
    const bool is_backward = name == config_param::BACKWARD_SCALE;
    return is_backward || name == config_param::FORWARD_SCALE ? &self.settings_.scales[is_backward] : nullptr;
  }
  template <class Self> static auto *number_in(Self &self, config_param name) {
    if (name == config_param::NUMBER_OF_TRANSFORMS) return &self.settings_.batch;
    if (name == config_param::THREAD_LIMIT) return &self.thread_limit_;
    const bool is_backward = name == config_param::BWD_DISTANCE;
    return is_backward || name == config_param::FWD_DISTANCE ? &self.layouts_[is_backward].distance : nullptr;
  }

  [[noreturn]] static void refuse(const char *function, config_param name, const char *reason) {
#define FALX_MKL_NAME(name) #name " ",
    const char *const names[] = {FALX_MKL_DFT_PARAMETERS(FALX_MKL_NAME)};
#undef FALX_MKL_NAME
    const auto index = static_cast<std::size_t>(name);
    detail::refuse("dft", function, std::string(index < std::size(names) ? names[index] : "this ") + reason);
  }
  [[noreturn]] static void refuse_uncommitted(const char *function) {
    detail::refuse("dft", function, "the descriptor is not committed. Call commit after the last set_value.",
                   detail::problem::uninitialized);
  }

  detail::dft_settings settings_{};
  detail::dft_layout
      layouts_[2]{}; // of the two domains, unless their strides are of the input and the output
  std::int64_t thread_limit_ = 0;
  bool has_external_workspace_ = false;
  sycl::detail::counted plan_; // none unless it is committed
};

// clang-format off
#define FALX_MKL_COMPUTE(function, is_backward, types, usm, buffers, ...) \
  template <class Descriptor, FALX_UNWRAP types> \
  sycl::event function(Descriptor &plan, FALX_UNWRAP usm, const detail::events &dependencies = {}) { \
    return plan.falx_compute(is_backward, dependencies, __VA_ARGS__); \
  } \
  template <class Descriptor, FALX_UNWRAP types> void function(Descriptor &plan, FALX_UNWRAP buffers) { \
    plan.falx_compute(is_backward, {}, __VA_ARGS__); \
  }
#define FALX_MKL_DIRECTION(...) \
  FALX_MKL_COMPUTE(__VA_ARGS__, (class T), (T *data), (sycl::buffer<T> &data), data) \
  FALX_MKL_COMPUTE(__VA_ARGS__, (class In, class Out = In), (In *in, Out *out), \
                   (sycl::buffer<In> &in, sycl::buffer<Out> &out), in, out) \
  FALX_MKL_COMPUTE(__VA_ARGS__, (class In, class Out = In), (In *in_re, In *in_im, Out *out_re, Out *out_im), \
                   (sycl::buffer<In> &in_re, sycl::buffer<In> &in_im, sycl::buffer<Out> &out_re, sycl::buffer<Out> &out_im), \
                   in_re, in_im, out_re, out_im)
// clang-format on
FALX_MKL_DIRECTION(compute_forward, false)
FALX_MKL_DIRECTION(compute_backward, true)
#undef FALX_MKL_DIRECTION
#undef FALX_MKL_COMPUTE

} // namespace dft
} // namespace oneapi::mkl
