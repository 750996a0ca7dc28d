#include "runtime/check/usm_history.hpp"

#include "device/error.hpp"
#include "runtime/check/findings.hpp"

namespace falx::check {
namespace {

constexpr size_t most_recent_uses = 256;

bool can_conflict(use one, use other) {
  return one == use::write || other == use::write || (one == use::read) != (other == use::read);
}

const char *verb_of(use how) { return how == use::read ? "reads" : "writes"; }

void report_conflict(const usm_history &memory, const recorded_use &earlier, const recorded_use &later,
                     size_t offset) {
  const checked_command &first = *earlier.by, &second = *later.by;
  if (!is_news("conflict", first.submitted_at, second.submitted_at)) return;
  print_finding(
      second.submitted_at,
      concat(second.is_kernel ? second.spell() : second.name, ' ', verb_of(later.how), " offset ", offset,
             " of ", memory.spell(), ", which ", first.spell(), ' ', verb_of(earlier.how),
             ". Nothing orders the two.\n", memory.spell_origin(), '\n',
             first.queue == second.queue
                 ? "Unlike a CUDA stream, a queue is out of order by default. Make it with "
                   "sycl::property::queue::in_order(), or pass the first command's event to the second."
                 : "They are in different queues. Pass the first command's event to the second, or wait for "
                   "it."));
}

} // namespace

void usm_history::add(const std::shared_ptr<const checked_command> &by, uses used) {
  std::vector<recorded_use> added;
  for (unsigned how = 0; how < use_count; ++how)
    if (!used[how].runs().empty()) added.push_back({by, static_cast<use>(how), std::move(used[how])});
  for (recorded_use &earlier : recent) {
    const bool is_followed = earlier.by->is_within(by->clock);
    for (const recorded_use &later : added) {
      if (!is_followed && !by->is_within(earlier.by->clock) && can_conflict(earlier.how, later.how)) {
        if (const auto offset = earlier.bytes.first_in_common(later.bytes))
          report_conflict(*this, earlier, later, *offset);
      }
      // Whatever conflicts with the earlier use from now on does so with the later one, or has been reported.
      if (later.how == use::write || (is_followed && later.how == earlier.how))
        earlier.bytes.remove(later.bytes);
    }
  }
  std::erase_if(recent, [](const recorded_use &each) { return each.bytes.runs().empty(); });
  std::ranges::move(added, std::back_inserter(recent));
  while (recent.size() > most_recent_uses) recent.pop_front();
}

void usm_history::forget_what_was_waited_for(const command_order &order) {
  std::erase_if(recent, [&](const recorded_use &each) { return order.was_waited_for(*each.by); });
}

std::string usm_history::spell() const {
  return concat("a ", name_of(kind), " USM allocation of ", bytes, " bytes");
}

} // namespace falx::check
