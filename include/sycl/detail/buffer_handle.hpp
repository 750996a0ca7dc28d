// The part of a buffer that does not depend on its type.
#pragma once

#include <sycl/detail/handle.hpp>
#include <sycl/id.hpp>
#include <sycl/property_list.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// A part of an array of up to three dimensions, counted in elements, slowest dimension first.
struct region {
  template <int D>
  region(std::size_t element_size, const range<D> &whole, const range<D> &part, const id<D> &start)
      : element_size(element_size), dimensions(D) {
    for (int d = 0; d < D; ++d) {
      extent[3 - D + d] = whole[d];
      size[3 - D + d] = part[d];
      offset[3 - D + d] = start[d];
    }
  }

  std::size_t element_size;
  int dimensions;
  std::size_t extent[3] = {1, 1, 1};
  std::size_t size[3] = {1, 1, 1};
  std::size_t offset[3] = {};
};

// A buffer's initial contents.
struct host_data {
  const void *address = nullptr;
  bool writable = false; // commands may work on it in place, and the result is written back to it
  std::shared_ptr<const void> owner;
};

class buffer_handle : public with_properties<buffer_handle> {
public:
  bool is_sub_buffer() const;
  void set_write_back(bool wanted = true);
  std::size_t byte_size() const noexcept;
  std::size_t get_size() const { return byte_size(); }

protected:
  buffer_handle(const region &whole, std::size_t alignment, host_data initial,
                const property_list &properties);
  buffer_handle(const buffer_handle &parent, const region &part);

  // `write` is given the final contents; an empty function turns writing back off.
  void set_destination(std::function<void(const void *contents)> write);
  void check_reinterpretation(std::size_t bytes) const;

  std::shared_ptr<void> state_;

private:
  friend internals;
  const property_list &properties() const;
};

} // namespace detail

FALX_END_NAMESPACE
