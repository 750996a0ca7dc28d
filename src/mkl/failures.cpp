#include "mkl/failures.hpp"

#include "os/at_exit.hpp"

#include <utility>

namespace falx::mkl {
namespace {

struct kept_failure {
  routine_error error;
  failure described{};
};

routine_error current_error(sycl::errc &code) {
  try {
    throw;
  } catch (const routine_error &own) {
    return own;
  } catch (const sycl::exception &thrown) {
    code = static_cast<sycl::errc>(thrown.code().value());
    if (code == sycl::errc::kernel_not_supported) return {problem::unsupported_device, thrown.what()};
    return {code == sycl::errc::memory_allocation ? problem::device_bad_alloc : problem::of_sycl,
            thrown.what()};
  } catch (const std::bad_alloc &) {
    return {problem::host_bad_alloc, "the host is out of memory"};
  } catch (const std::exception &thrown) {
    return {problem::other, thrown.what()};
  }
}

} // namespace

const failure *current_failure(const char *domain, const char *function) noexcept {
  // A plain pointer, as a static object's destructor can fail after the thread's objects are gone.
  thread_local kept_failure *last = nullptr;
  os::at_thread_exit([] { delete std::exchange(last, nullptr); });
  sycl::errc code = sycl::errc::runtime;
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): nothing may be thrown into the program.
  delete std::exchange(last, new kept_failure{current_error(code)});
  const routine_error &error = last->error;
  last->described = {error.kind,   code,       domain,           function,
                     error.what(), error.info, error.ids.data(), error.infos.data()};
  return &last->described;
}

} // namespace falx::mkl
