// Reserved addresses, and the memory that is mapped to them. Sizes and addresses are multiples of the
// granularity.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace falx {

enum class page_access : uint8_t { none, read, read_write };

struct physical_memory {
  virtual ~physical_memory() = default;
  // The pages have no access yet.
  virtual void map(std::byte *start, size_t bytes, size_t offset) = 0;
};

struct virtual_memory {
  virtual ~virtual_memory() = default;
  virtual size_t granularity() = 0;
  // `hint` may be null, and need not be followed.
  virtual std::byte *reserve(void *hint, size_t bytes) = 0;
  virtual void free(std::byte *start, size_t bytes) = 0;
  virtual std::unique_ptr<physical_memory> make_physical(size_t bytes) = 0;
  virtual void set_access(std::byte *start, size_t bytes, page_access access) = 0;
  virtual void unmap(std::byte *start, size_t bytes) = 0;
};

} // namespace falx
