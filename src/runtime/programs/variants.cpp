#include "runtime/programs/variants.hpp"

#include "abi/hash.hpp"
#include "device/error.hpp"
#include "runtime/programs/background.hpp"
#include "runtime/programs/code_generator.hpp"
#include "runtime/programs/disk_cache.hpp"

#include <ranges>
#include <set>
#include <utility>

namespace falx::runtime {
namespace {

constexpr size_t most_variants = 16;          // that a run adds, and that the cache lists
constexpr size_t most_values = 6;             // that are folded for one field
constexpr size_t most_specialised_stalls = 2; // after which a launch compiles the generic variant

} // namespace

const program *variants::make_ready(variant &wanted, build_effort effort) {
  if (wanted.ready || (effort == build_effort::cached_only && wanted.sought_in_cache)) return wanted.ready;
  // Two threads may both load it: a launch never waits for the background.
  std::unique_ptr<program> built = build(code_, target_, wanted.assumed, promotion_, effort);
  if (const program *none = nullptr; built && wanted.ready.compare_exchange_strong(none, built.get())) {
    most_group_indices_ = built.release()->most_group_indices;
    ++arrivals_;
  }
  wanted.sought_in_cache = true;
  return wanted.ready;
}

void variants::order(variant &wanted) {
  if (wanted.ready || wanted.ordered.exchange(true)) return;
  run_in_background(wanted.assumed.empty() ? urgency::low : urgency::normal,
                    [this, &wanted] { make_ready(wanted, build_effort::compile); });
}

std::string variants::list_key() const {
  const target_description target = target_.engine().target();
  const target_code *own = code_.code_for(target_);
  return content_hash(concat(own ? own->content_hash : code_.home().content_hash,
                             write_description(code_.description()), target.architecture, target.fingerprint,
                             write_plan(promotion_), code_generator_identity()));
}

void variants::read_list() {
  if (std::exchange(list_read_, true) || !specialises()) return;
  if (const std::optional<cache_entry> entry = disk_cache::variant_lists().find(list_key()))
    for (const fact_list &facts : read_variants(entry->binary)) all_.emplace_back(facts);
}

void variants::write_list() const {
  if (!specialises()) return;
  std::vector<fact_list> latest;
  for (const variant &each : all_) latest.push_back(each.assumed);
  latest.erase(latest.begin(), latest.end() - std::min(latest.size(), most_variants));
  disk_cache::variant_lists().store(list_key(), write_variants(latest));
}

variants::variant *variants::find(std::span<const known_word> facts) {
  for (variant &each : all_)
    if (std::ranges::equal(each.assumed, facts)) return &each;
  return nullptr;
}

variants::variant &variants::add(std::span<const known_word> facts) {
  if (variant *found = find(facts)) return *found;
  ++added_;
  all_.emplace_back(facts);
  write_list();
  return all_.back();
}

variants::variant *variants::best_for(const launch_facts &facts, build_effort effort) {
  read_list();
  variant *best = nullptr;
  for (variant &each : std::ranges::reverse_view(all_))
    if ((!best || each.assumed.size() > best->assumed.size()) && implies(facts.all, each.assumed) &&
        make_ready(each, build_effort::cached_only))
      best = &each;
  if (best || effort == build_effort::cached_only) return best;
  variant &needed =
      add(stalls_ < most_specialised_stalls ? facts.configuration() : std::span<const known_word>());
  make_ready(needed, build_effort::compile);
  ++stalls_;
  return &needed;
}

void variants::request_variant(std::span<const known_word> facts, size_t configuration_count) {
  variant *wanted = find(facts);
  if (!wanted && added_ < most_variants) {
    const auto keeps_changing = [&](const known_word &fact) {
      std::set<uint64_t> values = {fact.value};
      for (const variant &each : all_)
        if (const auto value = known_value(each.assumed, fact.offset, fact.kind)) values.insert(*value);
      return values.size() > most_values;
    };
    fact_list lasting(facts.begin(), facts.begin() + configuration_count);
    std::ranges::remove_copy_if(facts.subspan(configuration_count), std::back_inserter(lasting),
                                keeps_changing);
    wanted = &add(lasting);
  }
  if (wanted) order(*wanted);
}

const program *variants::choose(const launch_facts &facts, uint64_t items, build_effort effort) {
  const std::scoped_lock lock(mutex_);
  const bool repeats = history_.repeats_last(facts);
  const uint64_t arrivals = arrivals_;
  if (!repeats || arrivals != arrivals_at_last_) {
    last_ = best_for(facts, effort);
    arrivals_at_last_ = arrivals;
  }
  if (const fact_list *lasting = history_.note(facts, repeats, items))
    request_variant(*lasting, facts.configuration_count);
  else if (!repeats && (!last_ || last_->assumed.empty()))
    request_variant(facts.configuration(), facts.configuration_count);
  return last_ ? last_->ready.load() : nullptr;
}

const program &variants::choose(const launch_facts &facts, uint64_t items) {
  return *choose(facts, items, build_effort::compile);
}

const program *variants::choose_if_ready(const launch_facts &facts, uint64_t items) {
  return choose(facts, items, build_effort::cached_only);
}

void variants::compile(std::span<const known_word> facts) {
  std::unique_lock lock(mutex_);
  read_list();
  variant &wanted = add(facts);
  lock.unlock();
  if (!wanted.ordered.exchange(true)) make_ready(wanted, build_effort::compile);
}

const program &variants::generic() {
  const std::scoped_lock lock(mutex_);
  read_list();
  return *make_ready(add({}), build_effort::compile);
}

bool variants::prepare(bool guess) {
  bool has_run = false;
  std::vector<variant *> wanted;
  {
    const std::scoped_lock lock(mutex_);
    read_list();
    has_run = !all_.empty();
    if (!has_run && guess) all_.emplace_back(fact_list());
    for (variant &each : std::ranges::reverse_view(all_)) wanted.push_back(&each);
  }
  for (variant *each : wanted)
    if (!make_ready(*each, build_effort::cached_only)) order(*each);
  return has_run;
}

} // namespace falx::runtime
