#include "runtime/scheduler/buffers/access_order.hpp"

#include "device/trace.hpp"

#include <utility>

namespace falx::runtime {
namespace {

constexpr size_t many = 16; // stretches or writers

bool is_finished(const command_ptr &each) { return !each || each->known_complete(); }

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
  return is_finished(writer) && std::all_of(readers.rbegin(), readers.rend(), is_finished);
}

command_ptr access_order::join_writers(const command &reader, byte_range range) {
  if (!is_wide(range) || wide_->writers.size() < many || !reader.queue()) return nullptr;
  const device *place = &reader.queue()->target();
  if (wide_->joined_on && wide_->joined_on != place) return nullptr;
  auto join = std::make_shared<command>(command::kind::device, reader.queue());
  join->leave_errors_to_dependents();
  for (const command_ptr &writer : wide_->writers) join->rely_on(writer);
  wide_->writers = {join};
  wide_->joined_on = place;
  return join;
}

void access_order::follow(command &next, byte_range range, bool writes) const {
  if (!writes && is_wide(range) &&
      (!wide_->joined_on || (next.queue() && wide_->joined_on == &next.queue()->target()))) {
    for (const command_ptr &writer : wide_->writers) next.rely_on(writer);
    return;
  }
  stretches_.read(range, [&](byte_range, const users &earlier) {
    next.rely_on(earlier.writer);
    if (writes)
      for (const command_ptr &reader : earlier.readers) next.rely_on(reader);
  });
  if (writes && wide_ && wide_->range.overlaps(range))
    for (const command_ptr &reader : wide_->readers) next.rely_on(reader);
}

void access_order::end_wide_read() {
  if (!wide_) return;
  std::erase_if(wide_->readers, is_finished);
  stretches_.change(wide_->range, [&](byte_range, users &all) {
    for (const command_ptr &reader : wide_->readers) add_reader(all.readers, reader);
  });
  wide_.reset();
}

void access_order::record_read(const command_ptr &next, byte_range range) {
  if (is_wide(range)) {
    if (std::exchange(wide_->is_written, false)) wide_->readers.clear();
    std::erase_if(wide_->writers, is_finished);
    return add_reader(wide_->readers, next);
  }
  // A trace also shows what a command follows that has finished.
  if (!trace::on(trace::records)) {
    stretches_.tidy(range, [](const users &left, const users &right) {
      return left.are_finished() && right.are_finished();
    });
    size_t count = 0;
    stretches_.read(range, [&](byte_range, const users &) { ++count; });
    if (count >= many) {
      end_wide_read();
      wide_ = std::make_unique<wide_read>(wide_read{.range = range, .readers = {next}});
      return stretches_.read(range,
                             [&](byte_range, const users &all) { wide_->writers.push_back(all.writer); });
    }
  }
  stretches_.change(range, [&](byte_range, users &all) { add_reader(all.readers, next); });
}

void access_order::record(const command_ptr &next, byte_range range, bool writes) {
  if (!writes) return record_read(next, range);
  users &all = stretches_.unite(range);
  all.writer = next;
  all.readers.clear();
  if (!wide_ || !wide_->range.overlaps(range)) return;
  if (range.contains(wide_->range) ||
      std::all_of(wide_->readers.rbegin(), wide_->readers.rend(), is_finished))
    return wide_.reset();
  if (!std::exchange(wide_->is_written, true)) {
    wide_->writers.clear();
    wide_->joined_on = nullptr;
  }
  wide_->writers.push_back(next);
}

std::vector<command_ptr> access_order::unfinished() const {
  std::vector<command_ptr> found;
  stretches_.read({0, bytes_}, [&](byte_range, const users &all) {
    if (all.writer) found.push_back(all.writer);
    found.insert(found.end(), all.readers.begin(), all.readers.end());
  });
  if (wide_) found.insert(found.end(), wide_->readers.begin(), wide_->readers.end());
  std::erase_if(found, is_finished);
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
