// The bytes that a kernel is launched with: a launch_block, a copy of the functor, and its constants.
#pragma once

#include "abi/codegen_request.hpp"

#include <falx/kernel_abi.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

namespace falx {

class argument_block {
public:
  argument_block() = default;
  argument_block(const argument_layout &layout, const kernel_description &kernel, const void *functor)
      : functor_offset_(functor_offset(kernel.functor_alignment)), size_(layout.size) {
    allocate(std::align_val_t{layout.alignment});
    new (bytes_.get()) launch_block{};
    std::memcpy(this->functor(), functor, kernel.functor_size);
  }
  argument_block(const argument_block &other) : functor_offset_(other.functor_offset_), size_(other.size_) {
    if (!other.bytes_) return;
    allocate(other.bytes_.get_deleter().alignment);
    std::memcpy(data(), other.data(), size_);
  }
  // The same bytes at the start of a larger block.
  argument_block(const argument_block &other, size_t size, size_t alignment)
      : functor_offset_(other.functor_offset_), size_(size) {
    allocate(std::max(other.bytes_.get_deleter().alignment, std::align_val_t{alignment}));
    std::memcpy(data(), other.data(), other.size_);
  }
  argument_block(argument_block &&) = default;
  argument_block &operator=(const argument_block &other) { return *this = argument_block(other); }
  argument_block &operator=(argument_block &&) = default;

  launch_block &launch() const { return *reinterpret_cast<launch_block *>(bytes_.get()); }
  std::byte *functor() const { return bytes_.get() + functor_offset_; }
  std::byte *data() const { return bytes_.get(); }
  size_t size() const { return size_; }

private:
  struct release {
    std::align_val_t alignment;
    void operator()(std::byte *bytes) const { operator delete(bytes, alignment); }
  };

  void allocate(std::align_val_t alignment) {
    bytes_ = {static_cast<std::byte *>(operator new(size_, alignment)), {alignment}};
  }

  std::unique_ptr<std::byte, release> bytes_;
  size_t functor_offset_ = 0;
  size_t size_ = 0;
};

} // namespace falx
