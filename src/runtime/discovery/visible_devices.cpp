#include "runtime/discovery/visible_devices.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cuda/cuda_backend.hpp"
#include "device/error.hpp"
#include "os/file.hpp"
#include "runtime/discovery/oneapi_selector.hpp"

namespace falx::runtime {
namespace {

std::vector<route> routes_of(backend_kind backend) {
  if (backend == backend_kind::native_cpu) return cpu::discover();
#ifdef FALX_WITH_CUDA
  return cuda::discover();
#else
  throw std::runtime_error("this Falx was built without the CUDA toolkit");
#endif
}

visible_devices *find_devices() {
  const std::string selector = os::environment("ONEAPI_DEVICE_SELECTOR").value_or("");
  const std::vector<device_pattern> patterns = parse_oneapi_selector(selector);
  auto *found = new visible_devices;
  for (const backend_kind backend : {backend_kind::cuda, backend_kind::native_cpu}) {
    const auto absent = [&](std::string_view what, std::string_view why) {
      found->absences.push_back(concat(what, ": ", why));
    };
    const std::string excluded = "excluded by ONEAPI_DEVICE_SELECTOR=" + selector;
    if (std::ranges::none_of(
            patterns, [&](const device_pattern &each) { return !each.discards && each.allows(backend); })) {
      absent(name_of(backend), excluded);
      continue;
    }
    platform members;
    try {
      unsigned index = 0;
      for (route &each : routes_of(backend)) {
        auto candidate = std::make_unique<device>(std::move(each), index++);
        const auto matched = [&](bool discards) {
          return std::ranges::any_of(patterns, [&](const device_pattern &pattern) {
            return pattern.discards == discards && pattern.matches(candidate->facts(), candidate->index());
          });
        };
        if (!candidate->usable())
          absent(candidate->label(), candidate->unusable_reason());
        else if (!matched(false) || matched(true))
          absent(candidate->label(), excluded);
        else
          members.devices.push_back(candidate.release());
      }
    } catch (const std::runtime_error &problem) {
      absent(name_of(backend), problem.what());
    }
    if (!members.devices.empty()) found->platforms.push_back(std::move(members));
  }
  return found;
}

} // namespace

platform &visible_devices::platform_of(const device &member) {
  return *std::ranges::find_if(
      platforms, [&](const platform &each) { return std::ranges::count(each.devices, &member) > 0; });
}

visible_devices &discover() {
  static visible_devices *const found = find_devices();
  return *found;
}

} // namespace falx::runtime
