// The report of `falx trace` that Perfetto opens.
#include "tools/falx/probe.hpp"
#include "tools/falx/trace_reports.hpp"

#include <algorithm>
#include <map>

namespace falx::tools {
namespace {

class chrome_writer {
public:
  chrome_writer(std::ostream &out, traced_process &process) : out_(out), process_(process) {
    out_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
    write({{"ph", "M"}, {"name", "process_name"}, {"args", {{"name", process.label()}}}});
  }

  void add_calls() {
    for (const trace::record::kind what : {trace::record::build, trace::record::call})
      process_.for_each_record(what, [&](const trace::stored_record &each) {
        add_slice(track(limited_name(tracks_, "thread " + std::to_string(each.thread))), each,
                  what == trace::record::call ? "call" : "build", each.start, each.end);
      });
  }

  template <class Name> void add_commands(Name track_name) {
    struct arrow_end {
      uint64_t track, time; // the track is 0 for a command that has not run
    };
    paged_table<arrow_end> arrow_ends(process_.folder());
    // Slices of one track may not overlap, so commands that do get further rows.
    std::map<std::string, std::vector<uint64_t>> row_ends;
    process_.for_each_in_time([&](const traced_command &command) {
      if (!command.has_run()) return;
      const std::string name = limited_name(row_ends, track_name(command));
      std::vector<uint64_t> &ends = row_ends[name];
      const size_t row =
          std::ranges::find_if(ends, [&](uint64_t end) { return end <= command.began; }) - ends.begin();
      (row == ends.size() ? ends.emplace_back() : ends[row]) = command.ended;
      const size_t own = track(row == 0 ? name : name + ", row " + std::to_string(row + 1));
      arrow_ends.set(command.id, {own, (command.began + command.ended) / 2});
      add_slice(own, command, category_of(command), command.began, command.ended);
    });
    process_.for_each_dependency([&](uint64_t earlier, uint64_t later) {
      const arrow_end from = arrow_ends.get(earlier), to = arrow_ends.get(later);
      if (from.track == 0 || to.track == 0) return;
      const json arrow = {{"name", "dependency"}, {"cat", "dependency"}, {"id", ++arrows_}, {"bp", "e"}};
      write(arrow, {{"ph", "s"}, {"tid", from.track}, {"ts", time(from.time)}});
      write(arrow, {{"ph", "f"}, {"tid", to.track}, {"ts", time(to.time)}});
    });
  }

  void finish() { out_ << "\n]}\n"; }

private:
  static const char *category_of(const traced_command &command) {
    constexpr const char *names[] = {"kernel", "memory", "transfer", "host task"};
    return names[command.what - trace::record::kernel];
  }

  double time(uint64_t nanoseconds) const {
    return static_cast<double>(nanoseconds - process_.first_time()) / 1000;
  }

  void write(json event, const json &more = json::object()) {
    event.update(more);
    event["pid"] = std::stoi(process_.id());
    out_ << std::exchange(separator_, ",\n") << to_text(event, -1);
  }

  size_t track(const std::string &name) {
    const auto [found, is_new] = tracks_.try_emplace(name, tracks_.size() + 1);
    if (is_new)
      write({{"ph", "M"}, {"name", "thread_name"}, {"tid", found->second}, {"args", {{"name", name}}}});
    return found->second;
  }

  void add_slice(size_t track, const trace::stored_record &what, const char *category, uint64_t start,
                 uint64_t end) {
    write({{"ph", "X"},
           {"name", what.name},
           {"cat", category},
           {"tid", track},
           {"ts", time(start)},
           {"dur", static_cast<double>(end - start) / 1000},
           {"args", {{"detail", what.detail}}}});
  }

  std::ostream &out_;
  traced_process &process_;
  const char *separator_ = "\n";
  std::map<std::string, size_t> tracks_;
  uint64_t arrows_ = 0;
};

} // namespace

void write_chrome_trace(std::ostream &out, traced_process &process, chrome_tracks tracks) {
  chrome_writer writer(out, process);
  if (tracks.calls) writer.add_calls();
  if (tracks.by_queue)
    writer.add_commands([&](const traced_command &each) { return process.queue_label(each.queue()); });
  if (tracks.by_kernel) writer.add_commands([](const traced_command &each) { return each.name; });
  writer.finish();
}

} // namespace falx::tools
