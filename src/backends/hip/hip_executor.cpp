#include "backends/hip/hip_executor.hpp"

#include "backends/gpu/grid.hpp"
#include "backends/gpu/native_graphs.hpp"
#include "backends/hip/hip_program.hpp"
#include "backends/hip/hip_stream.hpp"
#include "backends/hip/natives.hpp"

namespace falx::hip {
namespace {

constexpr uint64_t range_group_size = 256;

class hip_executor final : public executor {
public:
  hip_executor(int device, std::string architecture)
      : gpu_(device), architecture_(std::move(architecture)),
        resident_groups_(
            attribute_of(device, attribute::multiprocessor_count) *
            (attribute_of(device, attribute::max_threads_per_multiprocessor) / range_group_size)) {}

  void *allocate(memory_kind kind, size_t bytes) override { return gpu_.memory.allocate(kind, bytes); }
  void release(memory_kind kind, void *memory) override { gpu_.memory.release(kind, memory); }
  std::unique_ptr<stream> open_stream(stream_priority priority) override {
    return make_stream(gpu_, priority);
  }

  target_description target() const override { return {target_family::amdgpu, architecture_, {}}; }
  std::string finish_compiling(std::string code) override { return code; }

  std::unique_ptr<program> load(std::string_view binary, const std::filesystem::path &,
                                const std::string &symbol) override {
    gpu_.enter();
    // HIP may read the code object for as long as the module lives, which is until the process ends.
    auto kept = std::make_unique<std::string>(binary);
    void *module = nullptr;
    driver.hipModuleLoadData(&module, kept->data());
    if (const std::scoped_lock lock(mutex_); module) images_.push_back(std::move(kept));

    auto result = std::make_unique<hip_program>(binary);
    driver.hipModuleGetFunction(&result->function, module, symbol.c_str());
    const auto property = [&](function_attribute which) {
      int value = 0;
      driver.hipFuncGetAttribute(&value, which, result->function);
      return value;
    };
    result->static_local_bytes = property(function_attribute::shared_size_bytes);
    result->private_bytes = property(function_attribute::local_size_bytes);
    result->max_group_size = property(function_attribute::max_threads_per_block);
    return result;
  }

  void divide_range(launch_block &launch, range_use use) const override {
    gpu::divide_range(
        launch, use.reduces,
        {range_group_size, gpu::unlimited, gpu::unlimited, std::max<uint64_t>(resident_groups_, 1)});
  }

  bool fits_one_grid(const launch_block &launch) const override {
    return gpu::fits_grid(launch, most_groups(launch.group_size));
  }

  bool has_graphs() const override { return gpu_.has_graphs(); }
  bool fits_in_graph(const graph_node &node) const override {
    const auto *launch = std::get_if<launch_request>(&node.work);
    if (!launch) return gpu_.fits_in_graph(node);
    const amd_traits &traits = static_cast<const hip_program &>(*launch->code).traits;
    return !traits.has_messages && !traits.block_in_memory && fits_one_grid(launch->arguments.launch());
  }
  std::shared_ptr<native_graph> record_native(const std::function<void(native_recorder &)> &add) override {
    return gpu::record_native(*this, gpu_, add);
  }

  hip_device &gpu() { return gpu_; }

  bool can_access(executor &peer, bool with_atomics) override {
    const int other = static_cast<hip_executor &>(peer).gpu_.number();
    int answer = 0;
    driver.hipDeviceCanAccessPeer(&answer, gpu_.number(), other);
    if (answer && with_atomics)
      driver.hipDeviceGetP2PAttribute(&answer, peer_native_atomic_supported, gpu_.number(), other);
    return answer != 0;
  }

  void set_peer_access(executor &peer, bool enabled) override {
    const int other = static_cast<hip_executor &>(peer).gpu_.number();
    gpu_.enter();
    if (enabled ? !driver.hipDeviceEnablePeerAccess.unless(status::peer_access_already_enabled, other, 0)
                : !driver.hipDeviceDisablePeerAccess.unless(status::peer_access_not_enabled, other))
      fail(error_kind::invalid, "peer access is ", enabled ? "enabled already" : "not enabled");
  }

private:
  hip_device gpu_;
  std::string architecture_;
  uint64_t resident_groups_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<std::string>> images_;
};

} // namespace

void add_executor(route &path, int device, std::string architecture) {
  const auto engine = std::make_shared<hip_executor>(device, std::move(architecture));
  path.engine = engine;
  path.natives = make_native_access(engine->gpu());
}

} // namespace falx::hip
