#include "tools/falx/trace_data.hpp"

#include "device/error.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <utility>

namespace falx::tools {
namespace {

using trace::record;
using trace::stored_record;

bool is_command(const record &each) { return each.what >= record::kernel && each.what <= record::host_task; }

// It ends when `visit` returns false.
template <class Visit> void read_until(const std::filesystem::path &path, Visit visit) {
  paged_file file = paged_file::for_reading(path);
  const auto read = [&](uint64_t offset, std::span<char> to) { file.read(offset, to); };
  const uint64_t size = std::filesystem::file_size(path);
  stored_record next;
  for (uint64_t offset = 0; offset < size;) {
    const uint64_t start = std::exchange(offset, trace::read_record(read, offset, next));
    if (next.what != record::none && !visit(next, start)) return;
  }
}

// An external merge sort.
class time_order {
public:
  struct entry {
    uint64_t time, id, offset;
    auto operator<=>(const entry &) const = default;
  };

  explicit time_order(const std::filesystem::path &folder) : runs_(folder) {}

  void add(entry next) {
    latest_.push_back(next);
    if (latest_.size() == run_length) store_run();
  }

  template <class Visit> void for_each(Visit visit) {
    store_run();
    using head = std::pair<entry, uint64_t>;
    std::priority_queue<head, std::vector<head>, std::greater<>> heads;
    for (uint64_t index = 0; index < runs_.size(); index += run_length)
      heads.emplace(runs_.get(index), index);
    while (!heads.empty()) {
      const auto [first, index] = heads.top();
      heads.pop();
      visit(first);
      if (const uint64_t next = index + 1; next % run_length != 0 && next < runs_.size())
        heads.emplace(runs_.get(next), next);
    }
  }

private:
  static constexpr size_t run_length = 50'000;

  void store_run() {
    std::ranges::sort(latest_);
    for (const entry &each : latest_) runs_.set(runs_.size(), each);
    latest_.clear();
  }

  paged_table<entry> runs_;
  std::vector<entry> latest_;
};

} // namespace

std::vector<std::filesystem::path> trace_files(const std::filesystem::path &folder) {
  std::multimap<uint64_t, std::filesystem::path> by_time;
  for (const std::filesystem::path &file : std::filesystem::directory_iterator(folder))
    read_until(file, [&](const stored_record &each, uint64_t) {
      if (each.start != 0) by_time.emplace(each.start, file);
      return each.start == 0;
    });
  std::vector<std::filesystem::path> files;
  for (const auto &[time, file] : by_time) files.push_back(file);
  return files;
}

traced_process::traced_process(const std::filesystem::path &file) : path_(file) {
  uint64_t queues = 0;
  scan([&](const stored_record &next, uint64_t offset) {
    if (next.start != 0) first_time_ = std::min(first_time_, next.start);
    if (next.what == record::process) identity_ = next;
    if (next.what == record::queue && next.detail.empty()) ++queues;
    if (next.what == record::queue || is_command(next)) rows_.set(next.id, {offset, 0, 0, 0, queues});
    if (next.what == record::ran)
      rows_.change(next.id, [&](row &own) { own = {own.offset, next.other, next.start, next.end, 0}; });
  });
}

void traced_process::scan(const std::function<void(const stored_record &, uint64_t)> &visit) {
  read_until(path_, [&](const stored_record &each, uint64_t offset) {
    visit(each, offset);
    return true;
  });
}

stored_record traced_process::record_at(uint64_t offset) {
  stored_record found;
  if (offset != 0)
    trace::read_record([&](uint64_t from, std::span<char> to) { records_.read(from, to); }, offset, found);
  return found;
}

traced_command traced_process::command_at(uint64_t id) {
  const row own = rows_.get(id);
  return {record_at(own.offset), own.issued, own.began, own.ended};
}

std::string traced_process::label() const {
  return concat(identity_.name, " (process ", id_, rank().empty() ? "" : ", rank ", rank(), ')');
}

std::string traced_process::queue_label(uint64_t queue) {
  const row own = rows_.get(queue);
  const stored_record found = record_at(own.offset);
  if (found.what != record::queue) return "the host";
  if (!found.detail.empty()) return found.detail + " from " + found.name;
  return "queue " + std::to_string(own.queue_number) + " on " + found.name;
}

void traced_process::for_each_record(record::kind what, const visitor<stored_record> &visit) {
  scan([&](const stored_record &each, uint64_t) {
    if (each.what == what) visit(each);
  });
}

void traced_process::for_each_command(const visitor<traced_command> &visit) {
  for (uint64_t id = 0; id < rows_.size(); ++id)
    if (const traced_command each = command_at(id); is_command(each)) visit(each);
}

void traced_process::for_each_in_time(const visitor<traced_command> &visit) {
  time_order order(folder());
  scan([&](const stored_record &each, uint64_t offset) {
    if (each.what == record::build) order.add({each.start, 0, offset});
  });
  for_each_command(
      [&](const traced_command &each) { order.add({each.has_run() ? each.began : UINT64_MAX, each.id, 0}); });
  order.for_each([&](const time_order::entry &next) {
    visit(next.id != 0 ? command_at(next.id) : traced_command{record_at(next.offset)});
  });
}

void traced_process::for_each_dependency(const std::function<void(uint64_t, uint64_t)> &visit) {
  paged_table<uint64_t> last_dependents(folder());
  for_each_record(record::dependency, [&](const stored_record &each) {
    if (last_dependents.get(each.other) == each.id) return;
    last_dependents.set(each.other, each.id);
    const traced_command earlier = command_at(each.other), later = command_at(each.id);
    const bool is_in_order = record_at(rows_.get(later.queue()).offset).other != 0;
    if (!is_in_order || earlier.queue() != later.queue() || earlier.what == record::transfer)
      visit(each.other, each.id);
  });
}

} // namespace falx::tools
