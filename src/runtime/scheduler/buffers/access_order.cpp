#include "runtime/scheduler/buffers/access_order.hpp"

#include "device/trace.hpp"

namespace falx::runtime {
namespace {

// Keeps the list about as short as the number of streams, plus the commands that have not reached one.
void add_reader(std::vector<command_ptr> &readers, command_ptr reader) {
  if (readers.size() >= 8 && readers.size() == readers.capacity()) {
    std::map<const timeline *, uint64_t> latest;
    for (const command_ptr &each : readers)
      if (each->is_issued()) latest[each->line()] = std::max(latest[each->line()], each->position());
    std::erase_if(readers, [&](const command_ptr &each) {
      return each->known_complete() || (each->is_issued() && each->position() < latest[each->line()]);
    });
    readers.reserve(2 * readers.size());
  }
  readers.push_back(std::move(reader));
}

} // namespace

bool access_order::users::are_finished() const {
  const auto is_finished = [](const command_ptr &each) { return !each || each->known_complete(); };
  return is_finished(writer) && std::all_of(readers.rbegin(), readers.rend(), is_finished);
}

void access_order::follow(command &next, byte_range range, bool writes) const {
  stretches_.read(range, [&](byte_range, const users &earlier) {
    next.rely_on(earlier.writer);
    if (writes)
      for (const command_ptr &reader : earlier.readers) next.rely_on(reader);
  });
}

void access_order::record(const command_ptr &next, byte_range range, bool writes) {
  if (!writes) {
    // A trace also shows what a command follows that has finished.
    if (!trace::on(trace::records))
      stretches_.tidy(range, [](const users &left, const users &right) {
        return left.are_finished() && right.are_finished();
      });
    return stretches_.change(range, [&](byte_range, users &all) { add_reader(all.readers, next); });
  }
  users &all = stretches_.unite(range);
  all.writer = next;
  all.readers.clear();
}

std::vector<command_ptr> access_order::unfinished() const {
  std::vector<command_ptr> found;
  stretches_.read({0, bytes_}, [&](byte_range, const users &all) {
    if (all.writer) found.push_back(all.writer);
    found.insert(found.end(), all.readers.begin(), all.readers.end());
  });
  std::erase_if(found, [](const command_ptr &each) { return each->known_complete(); });
  return found;
}

bool access_order::has_writer_on_hold() const {
  bool found = false;
  stretches_.read({0, bytes_}, [&](byte_range, const users &all) {
    found |= all.writer && !all.writer->is_issued() && !all.writer->known_complete();
  });
  return found;
}

} // namespace falx::runtime
