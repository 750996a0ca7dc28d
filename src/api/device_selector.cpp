#include "api/state.hpp"
#include "device/trace.hpp"
#include "runtime/switches.hpp"

#include <sycl/ext/selectors.hpp>

#include <algorithm>

using namespace falx::api;

namespace trace = falx::trace;

FALX_BEGIN_NAMESPACE
namespace {

// The checker's one device stands in for any.
int score_if(bool fits, const device &candidate) {
  return fits || ::falx::runtime::is_checked() ? default_selector_v(candidate) : -1;
}

const char *spell_selector(const std::function<int(const device &)> &selector) {
  const auto *function = selector.target<std::reference_wrapper<int(const device &)>>();
  for (const auto &[known, name] : {std::pair(&default_selector_v, "the default selector"),
                                    {&cpu_selector_v, "the CPU selector"},
                                    {&gpu_selector_v, "the GPU selector"},
                                    {&accelerator_selector_v, "the accelerator selector"}})
    if (function && &function->get() == known) return name;
  return "the program's selector";
}

} // namespace

device detail::select_device(const std::function<int(const device &)> &selector) {
  const std::vector<device> candidates = device::get_devices();
  const device *best = nullptr;
  int best_score = -1;
  for (const device &candidate : candidates) {
    const int score = selector(candidate);
    if (trace::on(trace::scores))
      trace::log(trace::scores, "candidate ", state_of(candidate).label(), " scores ", score);
    if (score > best_score) {
      best = &candidate;
      best_score = score;
    }
  }
  if (best && trace::on(trace::devices))
    trace::log(trace::devices, "selected ", state_of(*best).label(), ", a ",
               name_of(state_of(*best).facts().type), " on platform '", state_of(*best).facts().platform.name,
               "', with the score ", best_score, ", by ", spell_selector(selector));
  if (best) return *best;

  std::string reasons;
  for (const device &candidate : candidates) {
    const falx::runtime::device &rejected = state_of(candidate);
    reasons += falx::concat("\n  ", rejected.label(), ": ",
                            rejected.usable() ? "the program's selector rejects this " +
                                                    std::string(name_of(rejected.facts().type))
                                              : rejected.unusable_reason());
  }
  for (const std::string &absence : translating([] { return falx::runtime::discover().absences(); }))
    reasons += "\n  " + absence;
  falx::api::raise(falx::error_kind::runtime, "no device matches the selector.", reasons,
                   "\n'falx doctor' says how to mend a back end.");
}

int default_selector_v(const device &candidate) {
  if (!state_of(candidate).usable()) return -1;
  if (candidate.is_gpu()) return 500;
  return candidate.is_cpu() ? 300 : 75;
}

int cpu_selector_v(const device &candidate) { return score_if(candidate.is_cpu(), candidate); }
int gpu_selector_v(const device &candidate) { return score_if(candidate.is_gpu(), candidate); }
int accelerator_selector_v(const device &candidate) {
  return score_if(candidate.is_accelerator(), candidate);
}

int detail::aspect_filter::operator()(const device &candidate) const {
  const auto has = [&](aspect each) { return candidate.has(each); };
  return std::ranges::all_of(required, has) && std::ranges::none_of(denied, has)
             ? default_selector_v(candidate)
             : -1;
}

device_selector::~device_selector() = default;
device device_selector::select_device() const { return device(*this); }

int detail::listed_selector::operator()(const device &candidate) const {
  return std::ranges::count(accepted_, candidate) > 0 ? default_selector_v(candidate) : -1;
}

ext::oneapi::filter_selector::filter_selector(const std::string &filters) {
  std::vector<::falx::runtime::device_pattern> patterns;
  try {
    patterns = ::falx::runtime::parse_device_filter("filter_selector", filters);
  } catch (const ::falx::error &problem) {
    ::falx::api::raise(::falx::error_kind::runtime, problem.what());
  }
  if (patterns.empty())
    ::falx::api::raise(
        ::falx::error_kind::runtime,
        "filter_selector: the text has no filter. Write BACKEND:TYPE:NUMBER, or any part of it.");
  for (const ::falx::runtime::device_pattern &pattern : patterns)
    for (unsigned index = 0; const device &each : device::get_devices())
      if (pattern.matches_kind(state_of(each).facts()) && pattern.matches(state_of(each).facts(), index++))
        accepted_.push_back(each);
}

ext::falx::selector::selector(const std::string &choice) {
  namespace runtime = ::falx::runtime;
  std::vector<runtime::device *> candidates;
  for (const device &each : device::get_devices())
    if (state_of(each).usable()) candidates.push_back(&state_of(each));
  constexpr char origin[] = "ext::falx::selector";
  accepted_ = handles_of(
      translating([&] { return choose(origin, runtime::parse_device_choice(origin, choice), candidates); }));
}

FALX_END_NAMESPACE
