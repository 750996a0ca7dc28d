// SYCL's exceptions, and the category of its error codes.
#pragma once

#include <sycl/detail/counted.hpp>
#include <sycl/detail/forward.hpp>
#include <sycl/detail/internals.hpp>
#include <sycl/errc.hpp>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <string>
#include <system_error>

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

FALX_BEGIN_NAMESPACE

namespace detail {

class error_category final : public std::error_category {
public:
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int value) const override {
    const char *known = falx_error_name(value);
    return known ? known : "unknown SYCL error";
  }
};

} // namespace detail

// The object is never destroyed, as the destructors of static objects may use it.
[[gnu::cold]] inline const std::error_category &sycl_category() noexcept {
#ifdef _LIBCPP_VERSION
  constexpr const char *library = "libc++";
#else
  constexpr const char *library = "libstdc++";
#endif
  alignas(detail::error_category) static unsigned char own[sizeof(detail::error_category)];
  static const void *const shared = detail::falx_category_offer(library, new (own) detail::error_category);
  static const struct offer {
    ~offer() { detail::falx_category_withdraw(own); }
  } until_unloaded;
  return *static_cast<const detail::error_category *>(shared);
}

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

// Libraries that hide their symbols still catch each other's.
class [[gnu::visibility("default")]] exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string &message) : exception(code, message.c_str()) {}
  exception(std::error_code code, const char *message = "")
      : code_(code), details_(detail::falx_failure_make(
                         errc::runtime, message && *message ? message : code.message().c_str(), {})) {}
  exception(int value, const std::error_category &category, const std::string &message)
      : exception({value, category}, message) {}
  exception(int value, const std::error_category &category, const char *message = "")
      : exception({value, category}, message) {}
  // These are templates only so that the class `context` need not be complete here.
  template <class Context = context>
  exception(const detail::non_deduced<Context> &origin, std::error_code code, const std::string &message)
      : exception(origin, code, message.c_str()) {}
  template <class Context = context>
  exception(const detail::non_deduced<Context> &origin, std::error_code code, const char *message = "")
      : exception(code, message) {
    context_ = detail::internals::state(origin);
  }
  template <class Context = context>
  exception(const detail::non_deduced<Context> &origin, int value, const std::error_category &category,
            const std::string &message)
      : exception(origin, std::error_code(value, category), message) {}
  template <class Context = context>
  exception(const detail::non_deduced<Context> &origin, int value, const std::error_category &category,
            const char *message = "")
      : exception(origin, std::error_code(value, category), message) {}

  const std::error_code &code() const noexcept { return code_; }
  const std::error_category &category() const noexcept { return code_.category(); }
  const char *what() const noexcept override {
    return details_.get() ? static_cast<const detail::failure_details *>(details_.get())->message
                          : "moved-from sycl::exception";
  }
  bool has_context() const noexcept { return context_.get() != nullptr; }
  template <class Context = context> Context get_context() const;

private:
  friend detail::internals;
  explicit exception(detail::counted failure)
      : code_(make_error_code(static_cast<const detail::failure_details *>(failure.get())->code)),
        details_(std::move(failure)) {}

  std::error_code code_;
  detail::counted details_;
  detail::counted context_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = const std::exception_ptr *;
  using const_iterator = iterator;

  exception_list() = default;
  // No move, which would leave the iterators behind.
  exception_list(const exception_list &) = default;
  exception_list &operator=(const exception_list &) = default;

  size_type size() const { return count_; }
  iterator begin() const { return first_; }
  iterator end() const { return first_ + count_; }

private:
  friend detail::internals;
  exception_list(detail::counted owner, iterator first, size_type count)
      : owner_(std::move(owner)), first_(first), count_(count) {}

  detail::counted owner_;
  iterator first_ = nullptr;
  size_type count_ = 0;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

template <class Pointer = std::exception_ptr> Pointer to_exception(counted failure) {
  if (const void *thrown = static_cast<const failure_details *>(failure.get())->thrown)
    return *static_cast<const Pointer *>(thrown);
  return std::make_exception_ptr(
      internals::make<std::conditional_t<true, exception, Pointer>>(std::move(failure)));
}

// Takes the reference.
[[noreturn, gnu::cold, gnu::noinline]] inline void raise(raw_handle failure) {
  counted owner(failure);
  const auto &details = *static_cast<const failure_details *>(failure.state);
#if __cpp_exceptions
  if (details.thrown) std::rethrow_exception(*static_cast<const std::exception_ptr *>(details.thrown));
  throw internals::make<exception>(std::move(owner));
#else
  // The linker may pick this copy for files that do catch.
#if __cpp_rtti && !defined(_LIBCPP_VERSION)
  std::rethrow_exception(to_exception(std::move(owner)));
#endif
  std::fprintf(stderr, "falx: %s\n", details.message);
  std::abort();
#endif
}

[[noreturn]] inline void raise(errc code, const char *cause) { raise(falx_failure_explain(code, cause)); }

} // namespace detail

template <class Context> Context exception::get_context() const {
  if (!has_context()) detail::raise(errc::invalid, "this exception has no context. Ask has_context() first.");
  return detail::internals::make<Context>(context_);
}

FALX_END_NAMESPACE
