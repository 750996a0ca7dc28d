// Memory, programs and work-group sizes on an OpenCL device.
#pragma once

#include "backends/gpu/spirv_device.hpp"
#include "backends/opencl/context.hpp"

namespace falx::opencl {

class opencl_executor final : public gpu::spirv_executor {
public:
  opencl_executor(std::shared_ptr<context> owner, cl_device_id device, device_facts facts,
                  const abilities &able)
      : spirv_executor(std::move(facts), able.features), owner_(std::move(owner)), device_(device),
        able_(able) {}

  void *allocate(memory_kind kind, size_t bytes) override { return owner_->allocate(kind, bytes, device_); }
  void release(memory_kind, void *memory) override { owner_->release(memory); }
  std::unique_ptr<stream> open_stream(stream_priority priority) override;

  std::string finish_compiling(std::string code) override { return link(code, {}); }
  std::unique_ptr<program> load(std::string_view binary, const std::filesystem::path &file,
                                const std::string &symbol) override;

  bool fits_one_grid(const launch_block &launch) const override;

  const void *fence_domain() const override { return owner_.get(); }
  bool copies_from_peers() const override { return false; }

  // For interoperability.
  std::string link(std::string_view code, std::vector<cl_program> objects);
  context &owner() const { return *owner_; }
  cl_device_id device() const { return device_; }
  // The same device in a context of the program's own. Its first device fills in `shared`.
  std::shared_ptr<opencl_executor> in_context(cl_context native, std::shared_ptr<context> &shared) const;
  std::unique_ptr<stream> adopt_stream(cl_command_queue native);

private:
  std::string build_options() const;

  std::shared_ptr<context> owner_;
  cl_device_id device_;
  abilities able_;
};

} // namespace falx::opencl
