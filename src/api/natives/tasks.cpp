#include "api/natives/tasks.hpp"

#include "api/natives/programs.hpp"
#include "device/work_graph.hpp"
#include "runtime/memory/usm.hpp"

#include <utility>

namespace falx::api {
namespace {

class task_scope;
thread_local task_scope *running_task = nullptr;

// What an interop_handle refers to, for one run of a command.
class task_scope {
public:
  // A native command has the stream that it is being issued to. A host task takes the queue's on demand.
  task_scope(runtime::work_queue &queue, std::span<const accessor_ref> accessors, stream *issued_to)
      : queue_(queue), accessors_(accessors), issued_to_(issued_to) {}
  task_scope(runtime::work_queue &queue, std::span<const accessor_ref> accessors, native_recorder &recorder)
      : queue_(queue), accessors_(accessors), issued_to_(&recorder.line()), recorder_(&recorder) {}
  task_scope(const task_scope &) = delete;
  task_scope &operator=(const task_scope &) = delete;
  ~task_scope() { running_task = outer_; }

  stream *stream_of(const runtime::work_queue &queue) const {
    if (&queue == &queue_ && issued_to_) return issued_to_;
    return outer_ ? outer_->stream_of(queue) : nullptr;
  }

  runtime::device &target() const { return queue_.target(); }

  void *native(backend_kind wanted, native_kind kind, const accessor_state *accessor) {
    if (kind == native_kind::memory &&
        (std::ranges::count(accessors_, accessor, &accessor_ref::get) == 0 || accessor->for_host))
      fail(error_kind::invalid, "get_native_mem needs a device accessor of the task's command group. "
                                "Pass a placeholder to handler::require.");
    native_access &natives = target().natives(wanted);
    if (kind == native_kind::memory) return memory_of(*accessor);
    if (kind == native_kind::queue) return native_stream();
    if (kind == native_kind::graph) {
      if (!recorder_)
        fail(error_kind::invalid,
             "this command has no native graph. ext_codeplay_has_graph tells in advance.");
      return recorder_->open_graph();
    }
    return kind == native_kind::device ? natives.device() : natives.context().value_or(nullptr);
  }

  // A command that asks knows of graphs, and may start a capture of its own.
  bool has_graph() { return recorder_ && recorder_->open_graph(); }

  void *native_stream() {
    if (issued_to_) return issued_to_->native();
    has_used_stream_ = true;
    return queue_.share_timeline().native();
  }

  // That of the accessor's whole buffer, sub-buffer or image.
  void *memory_of(const accessor_state &accessor) {
    const runtime::buffer_use &use = accessor.use;
    native_memory *memory = target().path().natives->memory();
    if (!memory) return use.storage->address(&target()) + use.whole.begin;
    if (use.whole.empty()) return nullptr;
    if (!objects_) objects_ = memory->open(native_stream(), !issued_to_);
    return objects_->find({use.storage->address(nullptr) + use.whole.begin, use.whole.size(), use.writes,
                           accessor.image ? std::optional(*accessor.image) : std::nullopt});
  }

  // Whatever was added to the stream before `work` threw still runs, on the command's buffers.
  template <class Work> void run(Work work) {
    try {
      work();
    } catch (...) {
      run_or_report([&] { finish(); });
      throw;
    }
    finish();
  }

private:
  void finish() {
    if (objects_) objects_->copy_back();
    if (has_used_stream_) queue_.mark_shared_timeline()->wait();
  }

  runtime::work_queue &queue_;
  std::span<const accessor_ref> accessors_;
  stream *issued_to_;
  native_recorder *recorder_ = nullptr;
  task_scope *outer_ = std::exchange(running_task, this);
  bool has_used_stream_ = false;
  std::unique_ptr<memory_objects> objects_;
};

void run_native_kernel(const native_launch &launch, task_scope &scope) {
  std::vector<native_argument> arguments;
  std::vector<void *> objects; // never moved
  objects.reserve(launch.arguments.size());
  for (const auto &[index, given] : launch.arguments) {
    native_argument &next = arguments.emplace_back(index, given.bytes.data(), given.bytes.size());
    if (const accessor_state *accessor = given.accessor ? given.accessor->get() : nullptr) {
      next.value = accessor->use.storage ? &objects.emplace_back(scope.memory_of(*accessor)) : nullptr;
      next.bytes = accessor->use.storage ? sizeof(void *) : bounds_of(accessor->part).bytes;
    } else if (given.is_pointer) {
      next.is_usm_pointer = runtime::find_usm(*static_cast<const void *const *>(next.value)).has_value();
    }
  }
  programs_of(*launch.kernel->bundle, &scope.target())
      .run(launch.kernel->made_from.get(), arguments, launch.space, scope.native_stream());
}

void check_launch(const native_launch &launch, const runtime::device &target) {
  const runtime::device &home = *launch.kernel->bundle->owner->devices.front();
  const backend_kind backend = home.facts().backend;
  if (home.natives(backend).context() != target.natives(backend).context())
    fail(error_kind::invalid, "the kernel has another context than the queue.");
  const auto count =
      static_cast<int>(programs_of(*launch.kernel->bundle).count_arguments(launch.kernel->made_from.get()));
  for (const auto &[index, value] : launch.arguments)
    if (index < 0 || index >= count)
      fail(error_kind::kernel_argument, "the native kernel has ", count, " arguments, so none has the index ",
           index, ".");
  const sycl::detail::kernel_call &space = launch.space;
  for (unsigned d = 0; d < space.dimensions && space.kind == launch_kind::nd_range; ++d)
    if (space.global_size[d] > 0 &&
        (space.group_size[d] == 0 || space.global_size[d] % space.group_size[d] != 0))
      fail(error_kind::nd_range, "the native kernel's work-group size ", space.group_size[d],
           " does not divide the global range ", space.global_size[d], " in dimension ",
           space.dimensions - 1 - d, ".");
}

} // namespace

void *give_out_stream(runtime::work_queue &queue) {
  const stream *current = running_task ? running_task->stream_of(queue) : nullptr;
  const runtime::timeline &shared = queue.share_timeline(current);
  return current ? current->native() : shared.native();
}

bool has_native_pointers(const runtime::device &target) {
  return target.path().natives && !target.path().natives->memory();
}

runtime::action make_interop_task(program_function task, work_queue_ptr queue,
                                  std::vector<accessor_ref> accessors) {
  const auto run = [task = std::move(task), queue = std::move(queue), accessors = std::move(accessors)] {
    if (native_access *natives = queue->target().path().natives.get()) natives->enter();
    task_scope scope(*queue, accessors, nullptr);
    scope.run([&] { task(&scope); });
  };
  return runtime::host_action{
      .function = run, .is_host_task = true, .runs_program_code = true, .is_for_device = true};
}

runtime::action make_native_command(program_function enqueue, work_queue_ptr queue,
                                    std::vector<accessor_ref> accessors) {
  if (!queue->target().path().natives)
    return make_interop_task(std::move(enqueue), std::move(queue), std::move(accessors));
  return runtime::native_action{[enqueue = std::move(enqueue), queue = std::move(queue),
                                 accessors = std::move(accessors)](stream &line) {
    task_scope scope(*queue, accessors, &line);
    line.enqueue_native([&] {
      try {
        scope.run([&] { enqueue(&scope); });
      } catch (const program_error &problem) {
        // As from a host task, whichever thread happens to issue the command.
        if (!queue->add_error(std::current_exception())) report(problem);
      }
    });
  }};
}

runtime::action record_native_command(const program_function &enqueue, const work_queue_ptr &queue,
                                      std::span<const accessor_ref> accessors) {
  std::vector<graph_node> only(1);
  only.front().work = queue->target().engine().record_native([&](native_recorder &recorder) {
    task_scope scope(*queue, accessors, recorder);
    enqueue(&scope);
  });
  return runtime::graph_action{{std::make_shared<const work_graph>(std::move(only))}};
}

runtime::action make_parallel_work(program_function work, size_t units, work_queue_ptr queue) {
  if (queue->target().facts().backend != backend_kind::native_cpu)
    fail(error_kind::backend_mismatch, "only the CPU back end runs host functions in its streams.");
  return runtime::native_action{[work = std::move(work), units, owner = std::weak_ptr(queue)](stream &line) {
    line.run_units(units, [work, owner](size_t first, size_t end) {
      const size_t part[] = {first, end};
      try {
        work(part);
      } catch (const program_error &problem) {
        if (const work_queue_ptr queue = owner.lock(); !queue || !queue->add_error(std::current_exception()))
          report(problem);
      }
    });
  }};
}

runtime::action make_native_launch(native_launch launch, work_queue_ptr queue) {
  check_launch(launch, queue->target());
  if (std::ranges::count(launch.space.global_size, 0) > 0) return {};
  const auto run = [launch = std::move(launch), queue = std::move(queue)] {
    task_scope scope(*queue, {}, nullptr);
    scope.run([&] { run_native_kernel(launch, scope); });
  };
  return runtime::host_action{run, true};
}

extern "C" {

sycl::backend falx_task_backend(void *task) noexcept {
  return backend_of(static_cast<task_scope *>(task)->target());
}

reply falx_task_has_graph(void *task) {
  return guarded([&] { return reply_with(static_cast<task_scope *>(task)->has_graph()); });
}

reply falx_task_native(void *task, sycl::backend wanted, native_kind kind, uint64_t accessor) {
  return guarded([&] {
    return reply_with_address(
        static_cast<task_scope *>(task)->native(kind_of(wanted), kind, accessor_in(accessor)));
  });
}
}

} // namespace falx::api
