#include "backends/level_zero/native_contents.hpp"

#include "device/error.hpp"

namespace falx::level_zero {
namespace {

class allocation_contents final : public native_contents {
public:
  explicit allocation_contents(level_zero_executor &engine) : engine_(engine), gpu_(engine.gpu()) {}

  size_t measure_buffer(void *memory) override {
    allocation_properties found{};
    void *device = nullptr, *start = nullptr;
    size_t bytes = 0;
    if (memory) driver.zeMemGetAllocProperties(gpu_.owner->handle(), memory, &found, &device);
    if (found.kind != 0) driver.zeMemGetAddressRange(gpu_.owner->handle(), memory, &start, &bytes);
    if (found.kind == 0 || start != memory)
      fail(error_kind::invalid,
           "make_buffer needs the start of an allocation of Level Zero in that context, and ", memory,
           " is not one.");
    if (device && device != gpu_.handle)
      fail(error_kind::invalid, "make_buffer needs a context of just the device that has the allocation.");
    return bytes;
  }
  image_layout measure_image(void *, int) override {
    fail(error_kind::feature_not_supported, "no image can be made from a ze_image_handle_t.");
  }
  bool host_may_write(void *) override { return true; }
  void read(void *memory, const host_view &to) override { engine_.copy_and_wait(to.start, memory, to.bytes); }
  void write(void *memory, const host_view &from) override {
    engine_.copy_and_wait(memory, from.start, from.bytes);
  }

private:
  level_zero_executor &engine_;
  gpu_device &gpu_;
};

} // namespace

std::unique_ptr<native_contents> make_native_contents(level_zero_executor &engine) {
  return std::make_unique<allocation_contents>(engine);
}

} // namespace falx::level_zero
