#include "runtime/discovery/device_choice.hpp"

#include "device/error.hpp"
#include "os/file.hpp"
#include "runtime/discovery/selector_text.hpp"

#include <algorithm>
#include <utility>

namespace falx::runtime {
namespace {

using by = choice_step::by;

std::optional<by> keyword_of(const std::string &term) {
  constexpr std::string_view keywords[] = {"uuid", "pci", "name", "freest", "rank"};
  const auto *found = std::ranges::find(keywords, clean(term.substr(0, term.find('='))));
  return found == std::end(keywords) ? std::nullopt : std::optional(static_cast<by>(found - keywords));
}

std::string bare_uuid(std::string text) {
  if (text.starts_with("gpu-") || text.starts_with("mig-")) text.erase(0, 4);
  std::erase(text, '-');
  return text;
}

choice_step parse_step(const char *origin, const std::string &term) {
  const auto refuse = [&](const char *why) {
    fail(
        error_kind::invalid, origin, ": '", clean(term), "' ", why,
        ". Write cpu, gpu, a route such as cuda:0, uuid=PREFIX, pci=ADDRESS, name=SUBSTRING, freest or rank, "
        "or several joined by commas.");
  };
  const std::optional<by> criterion = keyword_of(term);
  if (!criterion) refuse("is not a choice");
  const size_t equals = term.find('=');
  choice_step step{
      criterion.value_or(by::name), equals == std::string::npos ? "" : clean(term.substr(equals + 1)), {}};
  if (step.criterion == by::freest || step.criterion == by::rank) {
    if (equals != std::string::npos) refuse("takes no value");
  } else if (step.criterion == by::uuid) {
    step.text = bare_uuid(step.text);
    if (step.text.empty() || step.text.size() > 32 ||
        step.text.find_first_not_of("0123456789abcdef") != std::string::npos)
      refuse("needs up to 32 hexadecimal digits");
  } else if (step.criterion == by::pci) {
    const std::optional<pci_address> address = parse_pci_address(std::exchange(step.text, {}));
    if (address)
      step.address = *address;
    else
      refuse("needs an address such as 0000:3b:00.0");
  } else if (step.text.empty()) {
    refuse("needs a part of a device's name");
  }
  return step;
}

bool matches(const choice_step &step, const device_facts &facts) {
  if (step.criterion == by::pci) return facts.pci && facts.pci->matches(step.address);
  if (step.criterion == by::name)
    return text_condition{text_condition::field::device_name, step.text}.matches(facts);
  if (!facts.id) return false;
  // AMD's UUIDs are text, which its tools print as it is.
  const bool as_text =
      facts.vendor_id == 0x1002 && std::string(facts.id->begin(), facts.id->end()).starts_with(step.text);
  return as_text || bare_uuid(spell(*facts.id)).starts_with(step.text);
}

// A launcher inside a Slurm allocation knows better than Slurm. Without any, the process is alone.
unsigned local_rank() {
  for (const char *variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK",
                               "PALS_LOCAL_RANKID", "SLURM_LOCALID"})
    if (const auto value = os::environment(variable)) {
      if (const auto rank = parse_index(clean(*value))) return *rank;
      fail(error_kind::invalid, variable, ": '", *value, "' is not a local rank, which is a number from 0.");
    }
  return 0;
}

// A device that cannot even be asked is of no use.
uint64_t free_memory_or_none(const device &candidate) {
  try {
    return candidate.path().free_memory ? candidate.path().free_memory() : 0;
  } catch (const error &) {
    return 0;
  }
}

device *pick_one(by criterion, std::vector<device *> candidates) {
  const auto is_gpu = [](const device *each) { return each->facts().type == device_type::gpu; };
  if (std::ranges::any_of(candidates, is_gpu)) std::erase_if(candidates, std::not_fn(is_gpu));
  std::ranges::sort(candidates, {}, [](const device *each) {
    const device_facts &facts = each->facts();
    return (facts.pci ? spell(*facts.pci) : "") + (facts.id ? spell(*facts.id) : "") + each->selector();
  });
  if (criterion == by::rank) return candidates[local_rank() % candidates.size()];
  if (candidates.size() == 1) return candidates[0];
  std::vector<uint64_t> free(candidates.size());
  std::ranges::transform(candidates, free.begin(),
                         [](const device *each) { return free_memory_or_none(*each); });
  return candidates[std::ranges::max_element(free) - free.begin()];
}

void keep_routes(std::vector<device_pattern> routes, std::vector<device *> &candidates) {
  redirect_opencl_cpu(routes, candidates);
  std::erase_if(candidates, [&](const device *each) {
    return std::ranges::none_of(
        routes, [&](const device_pattern &route) { return route.matches(each->facts(), each->index()); });
  });
}

} // namespace

std::vector<choice_step> parse_device_choice(const char *origin, std::string_view value) {
  check_length(origin, value);
  std::vector<std::string> terms;
  std::string text = clean(value);
  text.erase(text.find_last_not_of(",; ") + 1);
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.size(), text.find_first_of(",;", start));
    const std::string piece = text.substr(start, end - start);
    // A name may have commas of its own.
    if (!terms.empty() && keyword_of(terms.back()) == by::name && !keyword_of(piece) &&
        (parse_index(clean(piece)) || !parse_route(piece)))
      terms.back() += text[start - 1] + piece;
    else
      terms.push_back(piece);
    start = end + 1;
  }
  std::vector<choice_step> steps;
  std::vector<device_pattern> routes;
  for (const std::string &term : terms)
    if (std::optional<device_pattern> route = parse_route(term)) {
      // As in "cuda:0,1".
      if (parse_index(clean(term)) && !routes.empty()) route->backend = routes.back().backend;
      routes.push_back(*route);
    } else {
      steps.push_back(parse_step(origin, term));
    }
  if (!routes.empty()) steps.insert(steps.begin(), {.criterion = by::route, .routes = std::move(routes)});
  return steps;
}

std::vector<device *> choose(const char *origin, const std::vector<choice_step> &steps,
                             std::vector<device *> candidates) {
  for (const choice_step &step : steps) {
    if (candidates.empty()) break;
    if (step.criterion == by::freest || step.criterion == by::rank)
      candidates = {pick_one(step.criterion, candidates)};
    else if (step.criterion == by::route)
      keep_routes(step.routes, candidates);
    else
      std::erase_if(candidates, [&](const device *each) { return !matches(step, each->facts()); });

    const auto differs = [&](const device *each) { return each->facts().id != candidates[0]->facts().id; };
    if (step.criterion == by::uuid && std::ranges::any_of(candidates, differs))
      fail(
          error_kind::invalid, origin, ": 'uuid=", step.text,
          "' fits several devices. Give more digits of one of these: ",
          join(candidates, ", ", [](const device *each) { return spell(each->facts().id.value_or(uuid{})); }),
          ".");
  }
  return candidates;
}

} // namespace falx::runtime
