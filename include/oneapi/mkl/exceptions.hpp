// What oneMKL's routines throw.
#pragma once

#include <sycl/device.hpp>

#include <exception>
#include <string>

namespace oneapi::mkl {

class exception : public std::exception {
public:
  exception(const std::string &domain, const std::string &function, const std::string &info = "")
      : message_("oneapi::mkl::" + domain + (domain.empty() ? "" : "::") + function +
                 (info.empty() ? "" : ": ") + info) {}

  const char *what() const noexcept override { return message_.c_str(); }

private:
  std::string message_;
};

#define FALX_MKL_EXCEPTIONS(X)                                                                               \
  X(invalid_argument)                                                                                        \
  X(uninitialized)                                                                                           \
  X(unimplemented)                                                                                           \
  X(unsupported_device) X(host_bad_alloc) X(device_bad_alloc) X(computation_error) X(batch_error)

#define FALX_MKL_EXCEPTION(kind)                                                                             \
  class kind : public exception {                                                                            \
  public:                                                                                                    \
    using exception::exception;                                                                              \
    kind(const std::string &domain, const std::string &function, const sycl::device &target)                 \
        : exception(domain, function, #kind " on " + target.get_info<sycl::info::device::name>()) {}         \
  };
FALX_MKL_EXCEPTIONS(FALX_MKL_EXCEPTION)
#undef FALX_MKL_EXCEPTION

namespace lapack {

// The second base of LAPACK's exceptions.
class exception {
public:
  exception(const mkl::exception &cause, std::int64_t info, std::int64_t detail = 0)
      : message_(cause.what()), info_(info), detail_(detail) {}

  const char *what() const { return message_.c_str(); }
  // Minus the position of a bad argument, or where the computation failed, or how many of a batch did.
  std::int64_t info() const { return info_; }
  std::int64_t detail() const { return detail_; }

private:
  std::string message_;
  std::int64_t info_, detail_;
};

template <class Base> class error_with_info : public Base, public exception {
public:
  error_with_info(const std::string &function, const std::string &text, std::int64_t info = 0,
                  std::int64_t detail = 0)
      : Base("lapack", function, text), lapack::exception(static_cast<const Base &>(*this), info, detail) {}

  using Base::what;
};

using invalid_argument = error_with_info<mkl::invalid_argument>;
using computation_error = error_with_info<mkl::computation_error>;

class batch_error : public error_with_info<mkl::batch_error> {
public:
  batch_error(const std::string &function, const std::string &text, std::int64_t count,
              std::vector<std::int64_t> ids = {}, std::vector<std::exception_ptr> exceptions = {})
      : error_with_info(function, text, count), ids_(std::move(ids)), exceptions_(std::move(exceptions)) {}

  const std::vector<std::int64_t> &ids() const { return ids_; }
  const std::vector<std::exception_ptr> &exceptions() const { return exceptions_; }

private:
  std::vector<std::int64_t> ids_;
  std::vector<std::exception_ptr> exceptions_;
};

} // namespace lapack
} // namespace oneapi::mkl
