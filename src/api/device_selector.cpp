#include "api/device_selector.hpp"

#include "api/context.hpp"
#include "device/trace.hpp"
#include "runtime/checking.hpp"

namespace falx::api {
namespace {

using selector = std::function<int(const runtime::device &)>;

[[noreturn]] void refuse_all(const device_list &candidates) {
  std::string reasons;
  for (const runtime::device *rejected : candidates)
    reasons += concat("\n  ", rejected->label(), ": ",
                      rejected->usable()
                          ? concat("the program's selector rejects this ", name_of(rejected->facts().type))
                          : rejected->unusable_reason());
  for (const std::string &absence : runtime::discover().absences()) reasons += "\n  " + absence;
  fail(error_kind::runtime, "no device matches the selector.", reasons,
       "\n'falx doctor' says how to mend a back end.");
}

runtime::device &select(const selector &score_of, const char *name) {
  const device_list candidates = all_devices();
  runtime::device *best = nullptr;
  int best_score = -1;
  for (runtime::device *candidate : candidates) {
    const int score = score_of(*candidate);
    if (trace::on(trace::scores))
      trace::log(trace::scores, "candidate ", candidate->label(), " scores ", score);
    if (score > best_score) {
      best = candidate;
      best_score = score;
    }
  }
  if (!best) refuse_all(candidates);
  if (trace::on(trace::devices))
    trace::log(trace::devices, "selected ", best->label(), ", a ", name_of(best->facts().type),
               " on platform '", best->facts().platform.name, "', with the score ", best_score, ", by ",
               name);
  return *best;
}

std::vector<runtime::device_pattern> parse_filters(const char *filters) {
  std::vector<runtime::device_pattern> patterns;
  try {
    patterns = runtime::parse_device_filter("filter_selector", filters);
  } catch (const error &problem) {
    fail(error_kind::runtime, problem.cause());
  }
  if (patterns.empty())
    fail(error_kind::runtime,
         "filter_selector: the text has no filter. Write BACKEND:TYPE:NUMBER, or any part of it.");
  return patterns;
}

} // namespace

runtime::device &default_device() { return select(default_score, "the default selector"); }

extern "C" {

reply falx_device_select(sycl::detail::callback selector, const char *selector_name, raw_handle context) {
  return guarded([&] {
    if (!selector.call) return reply_with(handle_of(default_device()));
    const auto score_of = [function = program_function(selector)](const runtime::device &candidate) {
      sycl::detail::scoring asked{handle_of(candidate), -1};
      function(&asked);
      return asked.score;
    };
    // As the specification has it, the choice is among all devices, and must then lie in the context.
    const runtime::device &best = select(score_of, selector_name);
    if (context.state)
      for (const runtime::device *member : state_of<context_state>(context).devices)
        if (score_of(*member) == score_of(best)) return reply_with(handle_of(*member));
    return reply_with(handle_of(best));
  });
}

// The checker's one device serves as any.
int falx_device_score(raw_handle device, sycl::info::device_type type) noexcept {
  const runtime::device &candidate = device_in(device);
  const bool fits = type == sycl::info::device_type::all || type == type_of(candidate);
  return fits || runtime::is_checked() ? default_score(candidate) : -1;
}

reply falx_device_filter(const char *filters) {
  return guarded([&] {
    device_list accepted;
    std::vector<runtime::device_pattern> patterns = parse_filters(filters);
    redirect_opencl_cpu(patterns, all_devices());
    for (const runtime::device_pattern &pattern : patterns)
      for (unsigned index = 0; runtime::device *each : all_devices())
        if (pattern.matches_kind(each->facts()) && pattern.matches(each->facts(), index++))
          accepted.push_back(each);
    return reply_with_devices(accepted);
  });
}

reply falx_device_choose(const char *choice) {
  return guarded([&] {
    device_list candidates = all_devices();
    std::erase_if(candidates, [](const runtime::device *each) { return !each->usable(); });
    constexpr char origin[] = "ext::falx::selector";
    return reply_with_devices(choose(origin, runtime::parse_device_choice(origin, choice), candidates));
  });
}
}

} // namespace falx::api
