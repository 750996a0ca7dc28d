#include "backends/gpu/vendor_stream.hpp"

#include "backends/gpu/fill.hpp"

namespace falx::gpu {

void vendor_stream::fill(void *to, std::span<const std::byte> pattern, size_t count) {
  gpu_.enter();
  const size_t bytes = pattern.size() * count;
  uint32_t word = 0;
  std::memcpy(&word, pattern.data(), std::min(sizeof word, pattern.size()));
  for (const size_t unit : {1, 4, 2})
    if (fills_in_units(to, pattern, unit)) return gpu_.fill(to, word, unit, bytes / unit, handle_);
  // The driver has read pageable memory by the time the copy call returns, so the seed need not outlive it.
  fill_by_doubling(*this, to, pattern, bytes);
}

void vendor_stream::wait_for(const std::shared_ptr<fence> &other) {
  gpu_.enter();
  gpu_.wait_in(handle_, other->native());
}

void vendor_stream::enqueue_native(const std::function<void()> &enqueue) {
  gpu_.enter();
  enqueue();
}

bool vendor_stream::idle() {
  gpu_.enter();
  return gpu_.is_idle(handle_);
}

void vendor_stream::synchronize() {
  gpu_.enter();
  gpu_.finish(handle_);
}

} // namespace falx::gpu
