#include "api/failures.hpp"

#include <sycl/errc.hpp>

#include <algorithm>

namespace falx::api {
namespace {

using sycl::errc;
using sycl::detail::failure_details;

struct failure : failure_details {
  failure(errc code, std::string words, std::shared_ptr<void> exception)
      : failure_details{nullptr, exception.get(), code}, text(std::move(words)), kept(std::move(exception)) {
    message = text.c_str();
  }

  std::string text;
  std::shared_ptr<void> kept;
};

// Making it takes no memory.
constinit failure_details out_of_memory{"memory_allocation error: the host has run out of memory.", nullptr,
                                        errc::memory_allocation};

raw_handle make_failure(errc code, const char *prefix, const char *text, raw_handle thrown = {}) noexcept
    try {
  return give<failure_details>(std::make_shared<failure>(code, std::string(prefix) + text, share(thrown)));
} catch (const std::bad_alloc &) {
  return handle_of_immortal(&out_of_memory);
}

} // namespace

raw_handle to_failure(const std::exception &problem) noexcept {
  if (const auto *own = dynamic_cast<const error *>(&problem)) {
#define FALX_CODE(name) errc::name,
    constexpr errc codes[] = {FALX_ERROR_KINDS(FALX_CODE)};
    return make_failure(codes[static_cast<size_t>(own->kind())], "", own->what());
  }
  if (const auto *thrown = dynamic_cast<const program_error *>(&problem)) return give(thrown->failure());
  if (dynamic_cast<const std::bad_alloc *>(&problem)) return handle_of_immortal(&out_of_memory);
  return make_failure(errc::runtime, "runtime error: ", problem.what());
}

void copy_request(void *to, size_t known_size, const void *from, size_t given_size) {
  std::memset(to, 0, known_size);
  std::memcpy(to, from, std::min(known_size, given_size));
  const std::span given(static_cast<const char *>(from), given_size);
  if (std::ranges::any_of(given.subspan(std::min(known_size, given_size)),
                          [](char byte) { return byte != 0; }))
    fail(error_kind::feature_not_supported,
         "the program was built by a newer Falx, and asks for something that Falx " FALX_VERSION
         " lacks. Update Falx.");
}

extern "C" {

raw_handle falx_failure_make(errc code, const char *message, raw_handle thrown) noexcept {
  return make_failure(code, "", message, thrown);
}

const char *falx_error_name(int code) noexcept {
#define FALX_ERROR_NAME(name) #name " error",
  constexpr const char *names[] = {FALX_ERROR_CODES(FALX_ERROR_NAME)};
  if (code == 0) return "success";
  return static_cast<size_t>(code) < std::size(names) ? names[code] : nullptr;
}

raw_handle falx_failure_explain(errc code, const char *cause) noexcept {
  const char *name = sycl::detail::falx_error_name(static_cast<int>(code));
  return make_failure(code, concat(name ? name : "error", ": ").c_str(), cause);
}
}

} // namespace falx::api
