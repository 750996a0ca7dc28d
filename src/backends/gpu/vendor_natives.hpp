// What the native objects of CUDA and of HIP have in common.
#pragma once

#include "backends/gpu/vendor_stream.hpp"
#include "device/natives.hpp"

namespace falx::gpu {

class vendor_natives : public native_access {
public:
  vendor_natives(vendor_device &gpu, int number) : gpu_(gpu), number_(number) {}

  void enter() final { gpu_.enter(); }
  void *device() final { return reinterpret_cast<void *>(intptr_t{number_}); }
  std::shared_ptr<fence> adopt_event(void *native) final { return gpu_.events.adopt(native); }

private:
  vendor_device &gpu_;
  int number_;
};

} // namespace falx::gpu
