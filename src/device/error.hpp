// The errors of back ends and the runtime. The API turns them into sycl::exception.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>

// Named as in sycl::errc.
// clang-format off
#define FALX_ERROR_KINDS(X) \
  X(runtime) X(accessor) X(nd_range) X(kernel_argument) X(build) X(invalid) X(memory_allocation) \
  X(feature_not_supported) X(kernel_not_supported) X(backend_mismatch)
// clang-format on

namespace falx {

enum class error_kind : uint8_t {
#define FALX_KIND(name) name,
  FALX_ERROR_KINDS(FALX_KIND)
#undef FALX_KIND
};

// what() is the kind's name and then `cause`.
class error : public std::runtime_error {
public:
  error(error_kind kind, const std::string &cause);

  error_kind kind() const { return kind_; }
  const char *cause() const;

private:
  error_kind kind_;
};

template <class... Parts> std::string concat(const Parts &...parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return std::move(text).str();
}

template <class Items, class Spell> std::string join(const Items &items, const char *separator, Spell spell) {
  std::string text;
  const char *before = "";
  for (const auto &item : items) {
    text.append(before).append(spell(item));
    before = separator;
  }
  return text;
}

template <class... Parts> [[noreturn, gnu::cold]] void fail(error_kind kind, const Parts &...parts) {
  throw error(kind, concat(parts...));
}

// Why there is no thread for `purpose`, and what to do.
std::string spell_refused_thread(const char *purpose, std::error_code refusal);

// For errors that have nobody to be thrown to, as in destructors.
void report(const std::exception &problem) noexcept;

// As on the host, a failed assertion ends the program. Its text has been printed.
[[noreturn]] void abort_for_assertion() noexcept;

template <class Action> void run_or_report(Action action) noexcept {
  try {
    action();
  } catch (const std::exception &problem) {
    report(problem);
  }
}

} // namespace falx
