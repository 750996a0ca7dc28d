#include "backends/gpu/native_graphs.hpp"

namespace falx::gpu {
namespace {

class recorded_graph final : public native_graph {
public:
  recorded_graph(vendor_calls &gpu, std::unique_ptr<driver_graph> graph)
      : gpu_(gpu), graph_(std::move(graph)) {}
  recorded_graph(const recorded_graph &) = delete;
  recorded_graph &operator=(const recorded_graph &) = delete;
  ~recorded_graph() override {
    if (launched_) run_or_report([&] { launched_->wait(); });
  }

  void *native() const override { return graph_->handle(); }
  void launch(stream &line) override {
    const std::scoped_lock lock(in_use);
    gpu_.enter();
    graph_->instantiate();
    graph_->launch(line.native());
    if (!gpu_.updates_graphs()) launched_ = line.insert_fence(false);
  }

private:
  vendor_calls &gpu_;
  std::unique_ptr<driver_graph> graph_;
  std::shared_ptr<fence> launched_; // where destroying the graph does not wait for that
};

class capture final : public native_recorder {
public:
  capture(stream_calls &gpu, stream &line) : gpu_(gpu), line_(line) { gpu.begin_capture(line.native()); }
  capture(const capture &) = delete;
  capture &operator=(const capture &) = delete;
  ~capture() override {
    try {
      open_graph();
    } catch (const error &) { // NOLINT(bugprone-empty-catch): the command's own exception is on its way
    }
  }

  stream &line() override { return line_; }
  void *open_graph() override {
    if (std::exchange(is_capturing_, false)) {
      gpu_.enter();
      graph_ = gpu_.end_capture(line_.native());
    }
    return graph_ ? graph_->handle() : nullptr;
  }

  std::unique_ptr<driver_graph> finish() try {
    if (!open_graph()) fail(error_kind::runtime, "its capture has failed");
    return std::move(graph_);
  } catch (const error &problem) {
    fail(error_kind::feature_not_supported,
         "a native command cannot be recorded to a graph: ", problem.cause(),
         ". It must not wait for its stream. Use a host task for one that does.");
  }

private:
  stream_calls &gpu_;
  stream &line_;
  bool is_capturing_ = true;
  std::unique_ptr<driver_graph> graph_;
};

} // namespace

std::shared_ptr<native_graph> make_native_graph(vendor_calls &gpu, std::unique_ptr<driver_graph> graph) {
  return std::make_shared<recorded_graph>(gpu, std::move(graph));
}

std::shared_ptr<native_graph> record_native(executor &engine, vendor_device &gpu,
                                            const std::function<void(native_recorder &)> &add) {
  const std::scoped_lock lock(gpu.memory.device_wide_waits);
  gpu.enter();
  if (!gpu.capturing_stream) gpu.capturing_stream = engine.open_stream(stream_priority::normal);
  capture recorder(gpu, *gpu.capturing_stream);
  add(recorder);
  return make_native_graph(gpu, recorder.finish());
}

} // namespace falx::gpu
