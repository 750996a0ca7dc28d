#include "runtime/discovery/inventory.hpp"

#include "backends/backends.hpp"
#include "device/error.hpp"
#include "runtime/discovery/merge.hpp"

namespace falx::runtime {
namespace {

void list_routes(inventory &result, const std::vector<const survey *> &surveys) {
  std::vector<listing> entries;
  std::vector<const route *> sources;
  for (const survey *each : surveys)
    for (unsigned platform = 0; platform < each->platforms.size(); ++platform)
      for (unsigned position = 0; const route &source : each->platforms[platform].routes) {
        entries.push_back({&source.facts, platform, position++});
        sources.push_back(&source);
      }

  std::map<size_t, physical_device> devices;
  std::map<backend_kind, unsigned> counts;
  for (size_t entry = 0; const size_t first : merge(entries)) {
    const listing &listed = entries[entry];
    std::vector<inventory_route *> &known = devices[first].routes;
    // Two different drivers for a device, such as PoCL and Intel's, are two routes.
    const auto earlier = std::ranges::find_if(known, [&](const inventory_route *each) {
      return each->target->facts().backend == listed.facts->backend &&
             each->target->facts().platform.name == listed.facts->platform.name;
    });
    const bool repeat = earlier != known.end();
    const unsigned index = repeat ? (*earlier)->target->index() : counts[listed.facts->backend]++;
    known.push_back(
        &result.routes.emplace_back(inventory_route{std::make_unique<device>(*sources[entry++], index),
                                                    listed.platform,
                                                    listed.position,
                                                    repeat,
                                                    {},
                                                    {}}));
  }
  for (auto &[first, each] : devices) result.devices.push_back(std::move(each));
}

// The device itself for an empty path.
std::vector<device *> follow(device &start, std::span<const std::optional<unsigned>> path) {
  if (path.empty()) return {&start};
  std::vector<device *> found;
  const std::vector<device *> pieces = start.pieces();
  for (unsigned index = 0; index < pieces.size(); ++index)
    if (path[0].value_or(index) == index)
      std::ranges::copy(follow(*pieces[index], path.subspan(1)), std::back_inserter(found));
  return found;
}

struct verdict {
  std::vector<device *> passed;
  bool named = false; // a pattern that accepts it names its back end
  std::string excluder;
};

bool matches_route(const device_pattern &pattern, const inventory_route &path) {
  return pattern.platform.value_or(path.platform) == path.platform &&
         pattern.position.value_or(path.position) == path.position &&
         pattern.matches(path.target->facts(), path.target->index());
}

verdict apply_filters(const selection &chosen, const inventory_route &path) {
  device &subject = *path.target;
  verdict result{{&subject}};
  for (const pattern_variable &filter : chosen.filters) {
    std::vector<device *> accepted;
    for (const device_pattern &pattern : filter.patterns) {
      if (pattern.discards || !matches_route(pattern, path)) continue;
      result.named |= pattern.backend.has_value();
      // Only the first variable's grammar has sub-devices; the others pass what it left.
      for (device *each : pattern.path.empty() ? result.passed : follow(subject, pattern.path))
        if (std::ranges::count(accepted, each) == 0) accepted.push_back(each);
    }
    for (const device_pattern &pattern : filter.patterns) {
      if (!pattern.discards || !matches_route(pattern, path)) continue;
      if (pattern.path.empty()) accepted.clear();
      for (device *each : follow(subject, pattern.path)) std::erase(accepted, each);
    }
    result.passed = std::move(accepted);
    if (result.passed.empty()) return {{}, false, filter.setting};
  }
  return result;
}

void show_routes(const physical_device &subject, const selection &chosen) {
  const device *best = nullptr;
  for (inventory_route *each : subject.routes) {
    device &target = *each->target;
    const verdict outcome = apply_filters(chosen, *each);
    if (each->repeat)
      each->hidden_reason = "its driver lists it twice, and this is the second entry";
    else if (outcome.passed.empty())
      each->hidden_reason = "excluded by " + outcome.excluder;
    else if (outcome.named || (target.usable() && !best))
      each->shown = outcome.passed;
    else if (!target.usable())
      each->hidden_reason = target.unusable_reason();
    else
      each->hidden_reason = concat("the same device as ", best->selector(), ", the better route");
    if (!best && target.usable() && !each->shown.empty()) best = &target;
  }
}

void apply_choice(inventory &result, const selection &chosen) {
  if (chosen.choice.empty()) return;
  std::vector<device *> candidates;
  for (const inventory_route &each : result.routes)
    if (each.target->usable()) candidates.insert(candidates.end(), each.shown.begin(), each.shown.end());
  candidates = choose(choice_variable, chosen.choice, candidates);
  for (inventory_route &each : result.routes)
    if (std::erase_if(each.shown,
                      [&](device *shown) { return std::ranges::count(candidates, shown) == 0; }) &&
        each.shown.empty())
      each.hidden_reason =
          each.target->usable() ? "not chosen by " + chosen.choice_setting : each.target->unusable_reason();
}

} // namespace

std::vector<std::string> inventory::absences() const {
  std::vector<std::string> lines;
  for (const inventory_route &each : routes)
    if (each.shown.empty() && !each.repeat)
      lines.push_back(concat(each.target->label(), ": ", each.hidden_reason));
  for (const auto &[backend, found] : findings)
    for (const finding &each : found) lines.push_back(concat(name_of(backend), ": ", each.what));
  return lines;
}

inventory take_inventory(const selection &chosen, const std::vector<const survey *> &surveys) {
  inventory result;
  list_routes(result, surveys);
  std::vector<device *> all(result.routes.size());
  std::ranges::transform(result.routes, all.begin(),
                         [](const inventory_route &each) { return each.target.get(); });
  selection applied = chosen;
  for (pattern_variable &filter : applied.filters) redirect_opencl_cpu(filter.patterns, all);
  for (const physical_device &each : result.devices) show_routes(each, applied);
  apply_choice(result, applied);
  return result;
}

bool is_loaded(const selection &chosen, backend_kind backend) {
  return suits_this_machine(backend) || chosen.asks_for(backend);
}

inventory take_inventory(const selection &chosen, const std::vector<backend_kind> &wanted) {
  std::vector<const survey *> surveys;
  std::map<backend_kind, std::vector<finding>> findings;
  for (const backend_kind backend : wanted) {
    // Describing the CPU loads nothing.
    if (const std::string excluder = chosen.excluder_of(backend);
        !excluder.empty() && backend != backend_kind::native_cpu) {
      findings[backend] = {{finding::weight::note, "not loaded, as " + excluder + " excludes it",
                            "Unset the variable, or add this back end to it."}};
      continue;
    }
    surveys.push_back(&survey_of(backend));
    findings[backend] = surveys.back()->findings;
  }
  inventory result = take_inventory(chosen, surveys);
  result.findings = std::move(findings);
  for (inventory_route &each : result.routes)
    if (const backend_kind backend = each.target->facts().backend;
        !is_loaded(chosen, backend) && !each.shown.empty()) {
      each.shown.clear();
      each.hidden_reason = concat("the system shows no GPU that needs ", name_of(backend),
                                  ", so programs load it only if ", oneapi_variable, " names it");
    }
  return result;
}

} // namespace falx::runtime
