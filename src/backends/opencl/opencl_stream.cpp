#include "backends/opencl/opencl_stream.hpp"

#include "backends/gpu/fill.hpp"
#include "backends/gpu/grid.hpp"
#include "backends/gpu/messages.hpp"
#include "backends/gpu/milestones.hpp"
#include "backends/gpu/scratch.hpp"
#include "backends/opencl/programs.hpp"

#include <deque>
#include <thread>

namespace falx::opencl {
namespace {

using shared_event = std::shared_ptr<_cl_event>;

bool is_complete(cl_event event) {
  const auto status = driver.clGetEventInfo.get<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0) fail_call("a command", status);
  return status == CL_COMPLETE;
}

// Errors are left to those who wait.
bool is_pending(cl_event event) {
  cl_int status = CL_COMPLETE;
  driver.clGetEventInfo.unchecked(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status > CL_COMPLETE;
}

class opencl_fence final : public fence {
public:
  opencl_fence(shared_event event, gpu::message_reader &messages, uint64_t queued)
      : event_(std::move(event)), messages_(messages), queued_(queued) {}

  bool reached() override {
    if (!is_complete(event_.get())) return false;
    messages_.deliver_after(printing_launches_);
    return true;
  }

  void wait() override {
    cl_event event = event_.get();
    driver.clWaitForEvents(1, &event);
    messages_.deliver_after(printing_launches_);
  }

  // The driver's clock is tied to the host's by the time of the call. Intel's CPU driver gives a marker none,
  // but submits it when it is flushed, which is at once.
  uint64_t nanoseconds() override {
    const cl_ulong queued = time_of(CL_PROFILING_COMMAND_QUEUED);
    return queued_ + since(queued ? queued : time_of(CL_PROFILING_COMMAND_SUBMIT));
  }
  uint64_t nanoseconds_since(fence &earlier) override {
    return since(static_cast<opencl_fence &>(earlier).time_of(CL_PROFILING_COMMAND_END));
  }
  void *native() const override { return event_.get(); }

private:
  // 0 in a queue of the program's own that does not profile.
  cl_ulong time_of(cl_uint moment) const {
    return driver.clGetEventProfilingInfo.ask(event_.get(), moment).number();
  }
  uint64_t since(cl_ulong start) const { return std::max(time_of(CL_PROFILING_COMMAND_END), start) - start; }

  shared_event event_;
  gpu::message_reader &messages_;
  uint64_t printing_launches_ = messages_.launches_so_far();
  uint64_t queued_; // on the host's clock
};

class opencl_stream final : public stream {
public:
  opencl_stream(gpu::memory_source &device, context &owner, owned<cl_command_queue> queue,
                bool sees_host_writes)
      : owner_(owner), queue_(queue.get()), scratch_(device, *this),
        messages_(device, sees_host_writes, this), kept_(std::move(queue)) {
    out_of_order_ =
        driver.clGetCommandQueueInfo.get<cl_command_queue_properties>(queue_, CL_QUEUE_PROPERTIES) &
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    owner.add_user([this] { finish(); });
  }

  void *native() const override {
    is_shared_ = true;
    return queue_;
  }

  void enqueue_native(const std::function<void()> &enqueue) override {
    enqueue();
    mark();
  }

  void retire() noexcept override {
    run_or_report([&] { mark(); });
    const std::scoped_lock lock(mutex_);
    kept_.reset();
  }

  void launch(launch_request request) override {
    const auto &code = static_cast<const opencl_program &>(*request.code);
    if (request.scratch_bytes) request.arguments.launch().scratch = scratch_.at_least(request.scratch_bytes);
    messages_.lend_if(code.traits.has_messages, [&](message_buffer *messages) {
      launch_pieces(code, request.arguments, code.extras(request, messages));
    });
  }

  void copy(void *to, const void *from, size_t bytes) override {
    if (to != from && bytes > 0) follow(owner_.copy(queue_, to, from, bytes));
  }

  void fill(void *to, std::span<const std::byte> pattern, size_t count) override {
    const size_t bytes = pattern.size() * count;
    for (size_t unit = 1; unit <= context::widest_pattern; unit *= 2)
      if (gpu::fills_in_units(to, pattern, unit))
        return follow(owner_.fill(queue_, to, pattern.first(unit), bytes));
    while (!seeds_.empty() && is_complete(seeds_.front().first.get())) seeds_.pop_front();
    std::vector<std::byte> seed = gpu::fill_by_doubling(*this, to, pattern, bytes);
    seeds_.emplace_back(last(), std::move(seed));
  }

  // Drivers move shared memory before a kernel that may use it.
  void prefetch(const void *, size_t) override {}

  std::shared_ptr<fence> insert_fence(bool timed) override {
    const uint64_t queued = timed ? os::monotonic_nanoseconds() : 0;
    if (timed || is_shared_ || !last()) mark();
    return std::make_shared<opencl_fence>(last(), messages_, queued);
  }

  void wait_for(const std::shared_ptr<fence> &other) override {
    auto *awaited = static_cast<cl_event>(other->native());
    cl_event done = nullptr;
    driver.clEnqueueBarrierWithWaitList(queue_, 1, &awaited, &done);
    follow(owned<cl_event>(done));
  }

  bool idle() override {
    return messages_.deliver_all_after([&] {
      const shared_event event = last();
      return (!event || is_complete(event.get())) && (!is_shared_ || has_no_work_of_others());
    });
  }

  void synchronize() override {
    messages_.deliver_all_after([&] {
      const shared_event event = last();
      finish();
      // clFinish does not tell of a command that has failed.
      if (event) is_complete(event.get());
      return true;
    });
  }

  void limit_backlog() override { milestones_.add_and_wait(last(), is_pending); }

private:
  std::shared_ptr<_cl_command_queue> unless_retired() {
    const std::scoped_lock lock(mutex_);
    return kept_;
  }

  void finish() {
    if (const auto queue = unless_retired()) return driver.clFinish(queue.get());
    const shared_event event = last();
    if (cl_event end = event.get()) driver.clWaitForEvents(1, &end);
  }

  // OpenCL cannot be asked whether a queue is empty, but in one that is, a marker completes at once.
  bool has_no_work_of_others() {
    constexpr uint64_t patience_ns = 20'000'000;
    const auto queue = unless_retired();
    if (!queue) return true;
    cl_event done = nullptr;
    driver.clEnqueueMarkerWithWaitList(queue.get(), 0, nullptr, &done);
    const owned<cl_event> marker(done);
    driver.clFlush(queue.get());
    for (const uint64_t start = os::monotonic_nanoseconds(); !is_complete(done); std::this_thread::yield())
      if (os::monotonic_nanoseconds() - start > patience_ns) return false;
    return true;
  }

  shared_event last() {
    const std::scoped_lock lock(mutex_);
    return last_;
  }

  // After each command.
  void follow(owned<cl_event> event) {
    {
      const std::scoped_lock lock(mutex_);
      last_ = std::move(event);
    }
    if (out_of_order_) driver.clEnqueueBarrierWithWaitList(queue_, 0, nullptr, nullptr);
    driver.clFlush(queue_);
  }

  void mark() {
    cl_event done = nullptr;
    driver.clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &done);
    follow(owned<cl_event>(done));
  }

  // The driver keeps the buffer, if there is one, until the kernel has run.
  owned<cl_mem> set_block(const opencl_program &code) {
    if (!code.traits.block_in_memory) {
      driver.clSetKernelArg(code.kernel.get(), 0, block_.size(), block_.data());
      return nullptr;
    }
    cl_mem buffer = driver.clCreateBuffer.make(owner_.handle(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                               block_.size(), block_.data());
    owned<cl_mem> result(buffer);
    driver.clSetKernelArg(code.kernel.get(), 0, sizeof(cl_mem), &buffer);
    return result;
  }

  void launch_pieces(const opencl_program &code, const argument_block &arguments,
                     const launch_extras &extras) {
    launch_block &launch = arguments.launch();
    const gpu::extents group = code.driver_group(launch);
    const std::scoped_lock lock(code.launching);
    owner_.grant_access(code.kernel.get(), code.granted);
    driver.clSetKernelArg(code.kernel.get(), 1, std::max<size_t>(extras.local_bytes, 1), nullptr);
    gpu::for_each_piece(
        launch, gpu::groups_within_32_bits(launch.group_size), [&](const gpu::extents &groups) {
          gpu::join_arguments(block_, arguments, extras);
          const owned<cl_mem> buffer = set_block(code);
          const size_t items[] = {groups[0] * group[0], groups[1] * group[1], groups[2] * group[2]};
          cl_event done = nullptr;
          driver.clEnqueueNDRangeKernel(queue_, code.kernel.get(), 3, nullptr, items, group.data(), 0,
                                        nullptr, &done);
          follow(owned<cl_event>(done));
        });
  }

  context &owner_;
  cl_command_queue queue_;
  gpu::scratch_memory scratch_;
  gpu::message_reader messages_;
  std::vector<std::byte> block_;
  std::deque<std::pair<shared_event, std::vector<std::byte>>> seeds_; // each is in use until its event

  bool out_of_order_ = false;                  // only a queue of the program's own can be
  mutable std::atomic<bool> is_shared_{false}; // the program may add work of its own

  std::mutex mutex_;
  std::shared_ptr<_cl_command_queue> kept_;
  shared_event last_;

  gpu::milestones<_cl_event> milestones_;
};

} // namespace

std::unique_ptr<stream> make_stream(gpu::memory_source &device, context &owner, owned<cl_command_queue> queue,
                                    bool sees_host_writes) {
  return std::make_unique<opencl_stream>(device, owner, std::move(queue), sees_host_writes);
}

} // namespace falx::opencl
