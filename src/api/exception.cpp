#include "api/state.hpp"

namespace {

class category final : public std::error_category {
public:
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int value) const override {
#define FALX_NAME(name) #name,
    constexpr const char *names[] = {FALX_ERROR_CODES(FALX_NAME)};
    if (value == 0) return names[0];
    return static_cast<size_t>(value) < std::size(names) ? falx::concat(names[value], " error")
                                                         : falx::concat("unknown SYCL error ", value);
  }
};

} // namespace

sycl::exception falx::api::translate(const error &problem) {
#define FALX_CODE(name) sycl::errc::name,
  constexpr sycl::errc codes[] = {FALX_ERROR_KINDS(FALX_CODE)};
  return {codes[static_cast<size_t>(problem.kind())], problem.what()};
}

FALX_BEGIN_NAMESPACE

const std::error_category &sycl_category() noexcept {
  [[clang::no_destroy]] static const category instance;
  return instance;
}

std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

exception::exception(std::error_code code, const std::string &message)
    : code_(code), message_(std::make_shared<std::string>(message.empty() ? code.message() : message)) {}
exception::exception(std::error_code code, const char *message)
    : exception(code, std::string(message ? message : "")) {}
exception::exception(int value, const std::error_category &category, const std::string &message)
    : exception({value, category}, message) {}
exception::exception(int value, const std::error_category &category, const char *message)
    : exception({value, category}, message) {}

exception::exception(const context &origin, std::error_code code, const std::string &message)
    : exception(code, message) {
  context_ = detail::internals::state(origin);
}
exception::exception(const context &origin, std::error_code code, const char *message)
    : exception(origin, code, std::string(message ? message : "")) {}
exception::exception(const context &origin, int value, const std::error_category &category,
                     const std::string &message)
    : exception(origin, {value, category}, message) {}
exception::exception(const context &origin, int value, const std::error_category &category,
                     const char *message)
    : exception(origin, {value, category}, message) {}

const char *exception::what() const noexcept {
  return message_ ? message_->c_str() : "moved-from sycl::exception";
}

context exception::get_context() const {
  if (!context_) detail::raise(errc::invalid, "this exception has no context. Ask has_context() first.");
  return falx::api::make_handle<context>(context_);
}

exception_list::exception_list(std::vector<std::exception_ptr> errors) : errors_(std::move(errors)) {}

void detail::raise(errc code, const char *cause) {
  throw exception(code, make_error_code(code).message() + ": " + cause);
}

FALX_END_NAMESPACE
