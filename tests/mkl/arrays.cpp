#include "arrays.hpp"

namespace {

template <class Action> void with_type(element type, Action action) {
#define TYPE(name, T)                                                                                        \
  if (type == element::name) action(mkl::detail::name());
  FALX_MKL_ELEMENTS(TYPE)
}

} // namespace

bool is_complex(element type) { return type == element::complex32 || type == element::complex64; }

element real_of(element type) {
  if (type == element::complex32) return element::float32;
  return type == element::complex64 ? element::float64 : type;
}

double tolerance_of(element type) {
  switch (real_of(type)) {
  case element::float32: return 2e-5;
  case element::float64: return 1e-13;
  case element::float16: return 2e-3;
  case element::brain16: return 1e-2;
  default: return 0;
  }
}

bool supports(const sycl::device &device, element type) {
  if (real_of(type) == element::float64) return device.has(sycl::aspect::fp64);
  return type != element::float16 || device.has(sycl::aspect::fp16);
}

dense op(mkl::transpose how, const dense &a) {
  if (how == mkl::transpose::nontrans) return a;
  return how == mkl::transpose::trans ? transposed(a) : adjoint(a);
}

number dice::value_for(element type) {
  const auto part = [&] { return static_cast<double>(below(31) - 15) / (type >= element::int8 ? 1 : 16); };
  return {part(), is_complex(type) ? part() : 0};
}

std::vector<std::byte> &test_array::encode() {
  if (values.empty()) values.emplace_back(gap);
  with_type(type, [&](auto zero) {
    bytes_.resize(values.size() * sizeof zero);
    std::transform(values.begin(), values.end(), reinterpret_cast<decltype(zero) *>(bytes_.data()),
                   narrowed<decltype(zero)>);
  });
  return bytes_;
}

void *test_array::upload(sycl::queue &queue) {
  if (usm_) return usm_.get();
  const size_t size = encode().size();
  usm_ = {sycl::malloc_device(size, queue), [queue](void *own) { sycl::free(own, queue); }};
  queue.memcpy(usm_.get(), bytes_.data(), size).wait();
  return usm_.get();
}

std::vector<number> test_array::download(sycl::queue &queue) {
  buffer_ = nullptr;
  if (usm_) queue.memcpy(bytes_.data(), usm_.get(), bytes_.size()).wait();
  usm_ = nullptr;
  std::vector<number> found(values.size());
  with_type(type, [&](auto zero) {
    using T = decltype(zero);
    for (size_t index = 0; index < found.size(); ++index)
      found[index] = static_cast<std::conditional_t<sizeof(T) == 2, float, T>>(
          reinterpret_cast<T *>(bytes_.data())[index]);
  });
  return found;
}
