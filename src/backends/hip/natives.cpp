#include "backends/hip/natives.hpp"

#include "backends/gpu/vendor_natives.hpp"
#include "backends/hip/hip_stream.hpp"

namespace falx::hip {
namespace {

class hip_natives final : public gpu::vendor_natives {
public:
  explicit hip_natives(hip_device &gpu) : vendor_natives(gpu, gpu.number()), gpu_(gpu) {}

  // HIP has deprecated its contexts.
  std::optional<void *> context() override { return std::nullopt; }

  // The null stream is that of whichever device is current.
  std::optional<adopted_stream> adopt_stream(void *native) override {
    gpu_.enter();
    if (device_of_stream(native) != gpu_.number()) return std::nullopt;
    return adopted_stream{make_stream(gpu_, native)};
  }

private:
  hip_device &gpu_;
};

} // namespace

std::shared_ptr<native_access> make_native_access(hip_device &gpu) {
  return std::make_shared<hip_natives>(gpu);
}

} // namespace falx::hip
