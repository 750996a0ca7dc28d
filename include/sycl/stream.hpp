// Text output from kernels. A kernel records values, and the host formats them.
#pragma once

#include <sycl/detail/accessor_handle.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/stream_manipulator.hpp>
#include <sycl/vec.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {
struct stream_setting {
  falx::stream_record::kind what;
  int value;
};
} // namespace detail

constexpr detail::stream_setting setprecision(int digits) {
  return {falx::stream_record::kind::precision, digits};
}
constexpr detail::stream_setting setw(int width) { return {falx::stream_record::kind::width, width}; }

class stream : public detail::accessor_handle {
  using kind = falx::stream_record::kind;

public:
  // A record holds a character at least. The rest of the room is for manipulators.
  stream(std::size_t total_bytes, std::size_t work_item_bytes, handler &group,
         const property_list &properties = {})
      : accessor_handle(capacity_for(total_bytes), group, properties), total_bytes_(total_bytes),
        work_item_bytes_(work_item_bytes) {}

  std::size_t size() const noexcept { return total_bytes_; }
  std::size_t get_size() const { return size(); }
  std::size_t get_work_item_buffer_size() const { return work_item_bytes_; }
  std::size_t get_max_statement_size() const { return work_item_bytes_; }

  template <class T> friend const stream &operator<<(const stream &output, const T &value) {
    output.put(value);
    return output;
  }

  friend bool operator==(const stream &left, const stream &right) {
    return left.slot().host_state == right.slot().host_state;
  }
  friend bool operator!=(const stream &left, const stream &right) { return !(left == right); }

private:
  static std::uint32_t capacity_for(std::size_t bytes) {
    return 2 * std::min<std::size_t>(bytes, 1U << 26) + 4096;
  }

  void record(kind what, std::uint64_t bits, std::size_t bytes = 8) const {
    const std::uint64_t group =
        (__falx_group_id(2) * __falx_group_count(1) + __falx_group_id(1)) * __falx_group_count(0) +
        __falx_group_id(0);
    const std::uint64_t work_item = group * detail::work_group_size() + __falx_local_linear_id();
    __falx_write_record(slot().location.address, capacity_for(total_bytes_), work_item, bytes,
                        static_cast<std::uint32_t>(what), bits);
  }

  void put(const char *text) const {
    while (*text) {
      std::uint64_t letters = 0;
      std::size_t count = 0;
      for (; count < 8 && *text; ++count)
        letters |= std::uint64_t{static_cast<unsigned char>(*text++)} << 8 * count;
      record(kind::text, letters, count);
    }
  }
  void put(stream_manipulator manipulator) const {
    record(kind::manipulator, static_cast<std::uint64_t>(manipulator));
  }
  void put(detail::stream_setting setting) const { record(setting.what, setting.value); }

  template <class T> void put(const T &value) const {
    if constexpr (std::is_same_v<T, bool>) {
      put(value ? "true" : "false");
    } else if constexpr (std::is_convertible_v<const T &, const char *> && !std::is_class_v<T>) {
      put(static_cast<const char *>(value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) == 1) {
      record(kind::text, static_cast<unsigned char>(value), 1);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      record(std::is_unsigned_v<T> ? kind::unsigned_integer : kind::signed_integer,
             static_cast<std::uint64_t>(value), sizeof(T));
    } else if constexpr (detail::is_real<T>) {
      const detail::at_least_float<T> wide = value;
      record(kind::real, sycl::bit_cast<detail::signed_integer<sizeof wide>>(wide), sizeof wide);
    } else if constexpr (detail::arrays::is_array<T>) {
      put_list(value, T::size(), "", "");
    } else {
      static_assert(std::is_pointer_v<std::decay_t<T>>, "a sycl::stream cannot print this type");
      record(kind::pointer, reinterpret_cast<std::uintptr_t>(+value));
    }
  }

  template <class List>
  void put_list(const List &list, std::size_t count, const char *opening, const char *closing) const {
    put(opening);
    for (std::size_t index = 0; index < count; ++index) *this << (index > 0 ? ", " : "") << +list[index];
    put(closing);
  }

  template <class T, access::address_space S, access::decorated D>
  void put(const multi_ptr<T, S, D> &pointer) const {
    put(static_cast<const void *>(pointer.get()));
  }
  template <int D> void put(const id<D> &point) const { put_list(point, D, "{", "}"); }
  template <int D> void put(const range<D> &extent) const { put_list(extent, D, "{", "}"); }
  template <int D, bool W> void put(const item<D, W> &point) const {
    *this << "item(range: " << point.get_range() << ", id: " << point.get_id() << ")";
  }
  template <int D> void put(const nd_range<D> &space) const {
    *this << "nd_range(global_range: " << space.get_global_range()
          << ", local_range: " << space.get_local_range() << ", offset: " << space.get_offset() << ")";
  }
  template <int D> void put(const nd_item<D> &point) const {
    *this << "nd_item(global_id: " << point.get_global_id() << ", local_id: " << point.get_local_id() << ")";
  }
  template <int D> void put(const group<D> &items) const {
    *this << "group(id: " << items.get_group_id() << ", local_range: " << items.get_local_range()
          << ", group_range: " << items.get_group_range() << ")";
  }
  template <int D> void put(const h_item<D> &point) const {
    *this << "h_item(global: " << point.get_global() << ", logical_local: " << point.get_logical_local()
          << ", physical_local: " << point.get_physical_local() << ")";
  }

  std::size_t total_bytes_;
  std::size_t work_item_bytes_;
};

FALX_END_NAMESPACE

template <> struct std::hash<sycl::stream> : sycl::detail::hash_by_slot {};
