// The reports of `falx trace` that are text.
#include "device/error.hpp"
#include "tools/falx/trace_reports.hpp"
#include "tools/listing/terminal.hpp"

#include <algorithm>
#include <iomanip>
#include <map>

namespace falx::tools {
namespace {

struct duration_summary {
  uint64_t count = 0, total = 0, least = UINT64_MAX, most = 0;
};
using durations = std::map<std::string, duration_summary>;

void add(durations &all, std::string name, uint64_t nanoseconds) {
  duration_summary &row = all[limited_name(all, std::move(name))];
  row = {row.count + 1, row.total + nanoseconds, std::min(row.least, nanoseconds),
         std::max(row.most, nanoseconds)};
}

std::string microseconds(uint64_t nanoseconds) {
  return concat(std::fixed, std::setprecision(1), 1e-3 * static_cast<double>(nanoseconds));
}

template <class... Cells> void print_row(std::ostream &out, std::string_view name, const Cells &...cells) {
  ((out << std::setw(13) << cells), ...) << "  " << one_line(std::string(name)) << '\n';
}

void print_durations(std::ostream &out, const char *title, const durations &all) {
  std::vector<std::pair<uint64_t, const durations::value_type *>> rows;
  uint64_t whole = 0;
  for (const auto &each : all) whole += rows.emplace_back(each.second.total, &each).first;
  std::ranges::sort(rows, std::greater(), [](const auto &row) { return row.first; });
  out << '\n' << title << '\n';
  print_row(out, "", "calls", "total us", "%", "mean us", "min us", "max us");
  for (const auto &[total, row] : rows) {
    const auto &[name, times] = *row;
    print_row(out, name, times.count, microseconds(total), microseconds(whole ? 100'000 * total / whole : 0),
              microseconds(total / times.count), microseconds(times.least), microseconds(times.most));
  }
}

// The reason for a transfer is always worth its space.
std::string name_of(const trace::stored_record &command, bool verbose) {
  const bool in_detail = (verbose || command.what == trace::record::transfer) && !command.detail.empty();
  return in_detail ? command.name + ", " + command.detail : command.name;
}

} // namespace

void print_host_timing(std::ostream &out, traced_process &process) {
  durations calls;
  process.for_each_record(trace::record::call, [&](const trace::stored_record &call) {
    add(calls, call.name, call.end - call.start);
  });
  print_durations(out, "Host time in back-end calls", calls);
}

void print_device_timing(std::ostream &out, traced_process &process, bool verbose) {
  durations commands;
  process.for_each_command([&](const traced_command &command) {
    if (command.has_run()) add(commands, name_of(command, verbose), command.ended - command.began);
  });
  print_durations(out, "Device time", commands);
  out << "\nKernels built\n";
  print_row(out, "", "us");
  process.for_each_record(trace::record::build, [&](const trace::stored_record &build) {
    print_row(out, concat(build.name, ": ", build.detail), microseconds(build.end - build.start));
  });
}

void print_submission(std::ostream &out, traced_process &process, bool verbose) {
  struct split {
    uint64_t calls, queued, submitted, executing;
  };
  std::map<std::string, split> totals;
  process.for_each_command([&](const traced_command &command) {
    if (!command.has_run()) return;
    split &total = totals[limited_name(totals, name_of(command, verbose))];
    ++total.calls;
    total.queued += command.issued - command.submitted();
    total.submitted += command.began - command.issued;
    total.executing += command.ended - command.began;
  });
  out << "\nTime in the runtime's queue, in the device's queue, and running\n";
  print_row(out, "", "calls", "queued us", "submit us", "execute us");
  for (const auto &[name, total] : totals)
    print_row(out, name, total.calls, microseconds(total.queued), microseconds(total.submitted),
              microseconds(total.executing));
}

void print_timeline(std::ostream &out, traced_process &process, bool verbose) {
  const auto since_start = [&](uint64_t time) {
    return time ? microseconds(time - process.first_time()) : "-";
  };
  out << "\nTimeline\n";
  print_row(out, "", "queued us", "submitted us", "started us", "ended us");
  process.for_each_in_time([&](const traced_command &each) {
    if (each.what == trace::record::build)
      print_row(out, "build of " + name_of(each, true), "", "", since_start(each.start),
                since_start(each.end));
    else
      print_row(out, name_of(each, verbose) + "; " + process.queue_label(each.queue()),
                since_start(each.submitted()), since_start(each.issued), since_start(each.began),
                since_start(each.ended));
  });
}

void print_unfinished(std::ostream &out, traced_process &process) {
  std::map<std::string, size_t> counts;
  process.for_each_command([&](const traced_command &command) {
    if (!command.has_run()) ++counts[limited_name(counts, name_of(command, true))];
  });
  if (!counts.empty()) out << "\nNot seen to finish\n";
  for (const auto &[name, count] : counts) print_row(out, name, count);
}

} // namespace falx::tools
