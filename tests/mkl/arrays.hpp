// An array of any element type, which goes to the device as USM or as a buffer, and comes back.
#pragma once

#include "dense.hpp"
#include "device/device_test.hpp"

#include <oneapi/mkl/detail/calls.hpp>

#include <optional>
#include <random>

namespace mkl = oneapi::mkl;
using mkl::detail::element;

// A library's failure inside a command is thrown by the next throw_asynchronous.
class with_mkl : public on_device {
protected:
  with_mkl() {
    queue = sycl::queue(device,
                        [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
  }
};

#define MKL_SUITE(name) DEVICE_SUITE_OF(name, with_mkl)

bool is_complex(element type);
element real_of(element type);
double tolerance_of(element type);
bool supports(const sycl::device &device, element type);
dense op(mkl::transpose how, const dense &a);

// The gaps of arrays hold this. Reading it spoils a result, and so does writing over it.
inline constexpr double gap = 77;

template <class T> T narrowed(number value) {
  if constexpr (std::is_same_v<T, mkl::detail::real_t<T>>)
    return static_cast<T>(value.real());
  else
    return T(value);
}

class dice {
public:
  template <class T> T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  int64_t below(int64_t limit) { return static_cast<int64_t>(generator_() % limit); }
  // Every type holds it exactly.
  number value_for(element type);

private:
  std::mt19937_64 generator_{20};
};

class test_array {
public:
  element type{};
  std::vector<number> values;

  // In plain bytes that the device has.
  void *upload(sycl::queue &queue);
  template <class T> T *usm(sycl::queue &queue) { return static_cast<T *>(upload(queue)); }
  template <class T> sycl::buffer<T> &buffer() {
    auto made = std::make_shared<sycl::buffer<T>>(reinterpret_cast<T *>(encode().data()), values.size());
    buffer_ = made;
    return *made;
  }
  // What the array holds after the queue's work. It is on the host again.
  std::vector<number> download(sycl::queue &queue);

protected:
  std::vector<std::byte> &encode();
  size_t element_bytes() const { return bytes_.size() / values.size(); }

private:
  std::vector<std::byte> bytes_;
  std::shared_ptr<void> buffer_, usm_;
};

inline dense as_column(const std::vector<number> &values) {
  return {static_cast<int64_t>(values.size()), 1, [&](int64_t i, int64_t) { return values[i]; }};
}

// Whether the action throws that exception, with all these in its message.
template <class Exception, class Action>
testing::AssertionResult refuses(std::initializer_list<const char *> parts, Action action) {
  try {
    action();
  } catch (const Exception &problem) {
    for (const char *part : parts)
      if (!std::strstr(problem.what(), part))
        return testing::AssertionFailure() << "'" << part << "' is not in: " << problem.what();
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}
