// The bytes that a kernel is launched with: a launch_block, and then a copy of the functor.
#pragma once

#include <falx/kernel_abi.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

namespace falx {

class argument_block {
public:
  argument_block() = default;
  argument_block(const void *functor, size_t size, size_t alignment)
      : functor_offset_(functor_offset(alignment)), size_(functor_offset_ + size) {
    const std::align_val_t block_alignment{std::max(alignment, alignof(launch_block))};
    bytes_ = {static_cast<std::byte *>(operator new(size_, block_alignment)), {block_alignment}};
    new (bytes_.get()) launch_block{};
    std::memcpy(this->functor(), functor, size);
  }

  launch_block &launch() const { return *reinterpret_cast<launch_block *>(bytes_.get()); }
  std::byte *functor() const { return bytes_.get() + functor_offset_; }
  std::byte *data() const { return bytes_.get(); }
  size_t size() const { return size_; }

private:
  struct release {
    std::align_val_t alignment;
    void operator()(std::byte *bytes) const { operator delete(bytes, alignment); }
  };

  std::unique_ptr<std::byte, release> bytes_;
  size_t functor_offset_ = 0;
  size_t size_ = 0;
};

} // namespace falx
