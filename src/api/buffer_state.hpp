// What is behind buffers and accessors.
#pragma once

#include "api/state.hpp"

#include <sycl/detail/accessor_handle.hpp>
#include <sycl/detail/texels.hpp>

#include <optional>

namespace falx::api {

// Of the widest type, a vec of sixteen 8-byte elements.
inline constexpr size_t sub_buffer_alignment = 128;
// Up to here, a float coordinate tells texels and their halves apart.
inline constexpr size_t largest_image_extent = size_t{1} << 22;

struct buffer_state {
  buffer_state() = default;
  buffer_state(const buffer_state &) = delete;
  buffer_state &operator=(const buffer_state &) = delete;
  // Writes back, and waits for the commands that may use the program's memory.
  ~buffer_state();

  bool writes_back() const;

  std::shared_ptr<buffer_state> parent;
  sycl::detail::host_data initial;
  std::shared_ptr<runtime::buffer_storage> storage;
  size_t offset = 0;
  size_t bytes = 0;
  sycl::property_list properties;

  bool is_own_copy = false; // `initial`
  bool write_back_wanted = true;
  bool redirected = false; // by set_final_data, to `destination` if there is one
  std::function<void(const void *)> destination;
  std::shared_ptr<void> made_from; // a cl_mem
};

// A stretch of bytes, from the start of the storage.
struct byte_run {
  size_t offset;
  size_t bytes;
};

struct image_shape {
  sycl::detail::image_layout layout;
  int dimensions;
};

struct accessor_state {
  accessor_state(const sycl::detail::region &part, sycl::property_list properties)
      : part(part), properties(std::move(properties)) {}
  accessor_state(const accessor_state &) = delete;
  accessor_state &operator=(const accessor_state &) = delete;
  ~accessor_state();

  // The accessor's elements in linear order, in as few runs as possible.
  std::vector<byte_run> runs() const;

  runtime::buffer_use use_in(runtime::device *place) const;

  std::atomic<unsigned> references{1};
  sycl::detail::region part;
  sycl::property_list properties;
  runtime::buffer_use use; // without storage for a local accessor

  bool for_host = false;
  sycl::property_list buffer_properties;

  std::shared_ptr<stream_record> records; // of a stream
  std::unique_ptr<const image_shape> image;

  // A host accessor keeps its buffer from writing back, and holds up conflicting commands.
  std::shared_ptr<void> buffer;
  runtime::command_ptr hold;
};

// Null for a default-constructed accessor.
inline accessor_state *state_of(const accessor_slot &slot) {
  return reinterpret_cast<accessor_state *>(slot.host_state & ~accessor_slot::placeholder);
}
inline accessor_state *state_of(const sycl::detail::accessor_handle &accessor) {
  return state_of(accessor.slot());
}

// Nothing if it overflows.
std::optional<size_t> bytes_in(const size_t (&extents)[3], size_t element_size);
// From the first element to just past the last.
byte_run bounds_of(const sycl::detail::region &part);
bool lies_within_array(const sycl::detail::region &part);
// "offset 2x0 and range 4x8 in a buffer of 4x8"
std::string spell(const sycl::detail::region &part);

} // namespace falx::api
