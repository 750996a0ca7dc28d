#include "api/command_description.hpp"

#include "api/buffer_mutex.hpp"
#include "api/stream.hpp"
#include "device/trace.hpp"
#include "runtime/scheduler/background_commands.hpp"

#include <cassert>

namespace falx::api {
namespace {

using printer_list = std::vector<std::shared_ptr<stream_printer>>;

bool has_mutex(const accessor_ref &accessor) {
  return accessor->buffer_properties.has(property_key::use_mutex);
}

void record_native_work(command_description &work, const work_queue_ptr &queue) {
  if (work.native_kernel)
    work.recorded = make_native_launch(*work.native_kernel, queue);
  else if (work.task && work.task_kind == sycl::detail::task_kind::interop)
    work.recorded = make_interop_task(std::move(work.task), queue, work.accessors);
  else if (work.task)
    work.recorded = make_native_command(work.task, queue, work.accessors);
}

printer_list add_printers(command_description &work) {
  printer_list printers;
  if (auto *launch = std::get_if<runtime::kernel_launch>(&work.recorded))
    for (const accessor_ref &stream : work.streams)
      launch->streams.push_back(
          printers.emplace_back(std::make_shared<stream_printer>(stream->records, stream->part.size[2])));
  return printers;
}

// The text is out before the command counts as complete, also for the destructors of its buffers.
void submit_printing(submitted_commands &result, runtime::work_queue &queue, printer_list printers,
                     std::vector<runtime::buffer_use> buffers) {
  for (runtime::buffer_use &use : buffers) use.keep_only_order();
  result.first = result.timed = result.last;
  const auto print = [printers = std::move(printers)] {
    for (const std::shared_ptr<stream_printer> &each : printers) each->after_kernel();
  };
  result.last = queue.submit({runtime::host_action{print, true}, {result.timed}, std::move(buffers)});
  result.timed->remove_observer();
  static auto &unprinted = *new runtime::background_commands;
  unprinted.add(result.last, {result.timed});
}

} // namespace

void add_buffer_uses(const command_description &work, runtime::device &target,
                     std::vector<runtime::buffer_use> &uses) {
  for (const accessor_ref &accessor : work.accessors)
    uses.emplace_back(accessor->use).place = work.data_on_host || accessor->for_host ? nullptr : &target;
}

bool is_plain(const command_description &work) {
  return !work.data_on_host && !work.task && !work.kept && work.streams.empty() &&
         std::ranges::none_of(work.accessors,
                              [](const accessor_ref &each) { return each->for_host || has_mutex(each); });
}

submitted_commands submit_command(command_description &&work, const work_queue_ptr &queue,
                                  runtime::submission &&next) {
  assert(!work.sub_graph);
  record_native_work(work, queue);
  printer_list printers = add_printers(work);
  if (trace::on(trace::records)) runtime::describe(work.recorded, next);
  next.work = runtime::bind_addresses(std::move(work.recorded), *queue);

  next.keeps_memory = work.kept != nullptr;
  next.buffers.reserve(work.accessors.size());
  add_buffer_uses(work, queue->target(), next.buffers);
  // A command with nothing to run leaves the contents as they were.
  if (runtime::is_empty(next.work))
    for (runtime::buffer_use &use : next.buffers) use.discards = false;
  std::vector<guarded_use> guarded_uses;
  for (const accessor_ref &accessor : work.accessors)
    if (has_mutex(accessor))
      guarded_uses.push_back({program_mutex(accessor->buffer_properties.mutex()), accessor->use});

  std::vector<runtime::buffer_use> buffers =
      printers.empty() ? std::vector<runtime::buffer_use>() : next.buffers;
  submitted_commands result{guarded_uses.empty()
                                ? queue->submit(std::move(next))
                                : submit_under_mutexes(*queue, std::move(next), guarded_uses)};
  if (!printers.empty()) submit_printing(result, *queue, std::move(printers), std::move(buffers));
  if (work.kept) runtime::make_cleanup({&result.last, 1}, std::move(work.kept))->release();
  return result;
}

} // namespace falx::api
