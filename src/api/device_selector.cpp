#include "api/state.hpp"

#include <algorithm>

sycl::device falx::api::select_among(const std::vector<sycl::device> &candidates,
                                     const std::function<int(const sycl::device &)> &selector,
                                     const std::vector<std::string> &absences) {
  const sycl::device *best = nullptr;
  int best_score = -1;
  std::string rejected;
  for (const sycl::device &candidate : candidates) {
    const int score = selector(candidate);
    if (score < 0)
      rejected += concat("\n  ", state_of(candidate).label(), ": the selector scored it ", score);
    if (score <= best_score) continue;
    best = &candidate;
    best_score = score;
  }
  if (best) return *best;
  for (const std::string &absence : absences) rejected += "\n  " + absence;
  raise(error_kind::runtime, "no device matches the selector.", rejected);
}

FALX_BEGIN_NAMESPACE

device detail::select_device(const std::function<int(const device &)> &selector) {
  const std::vector<device> candidates = device::get_devices();
  return falx::api::select_among(candidates, selector, falx::runtime::discover().absences);
}

int default_selector_v(const device &candidate) {
  if (candidate.is_gpu()) return 500;
  return candidate.is_cpu() ? 300 : 75;
}

int cpu_selector_v(const device &candidate) {
  return candidate.is_cpu() ? default_selector_v(candidate) : -1;
}
int gpu_selector_v(const device &candidate) {
  return candidate.is_gpu() ? default_selector_v(candidate) : -1;
}
int accelerator_selector_v(const device &candidate) {
  return candidate.is_accelerator() ? default_selector_v(candidate) : -1;
}

int detail::aspect_filter::operator()(const device &candidate) const {
  const auto has = [&](aspect each) { return candidate.has(each); };
  return std::ranges::all_of(required, has) && std::ranges::none_of(denied, has)
             ? default_selector_v(candidate)
             : -1;
}

device_selector::~device_selector() = default;
device device_selector::select_device() const { return device(*this); }

FALX_END_NAMESPACE
