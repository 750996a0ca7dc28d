// Atomic operations on an object that is not atomic itself.
#pragma once

#include <sycl/access.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/memory_model.hpp>

#include <cstddef>
#include <cstdint>

FALX_BEGIN_NAMESPACE

namespace detail::bases {

// The operations that every type has.
template <class T, memory_order DefaultOrder, memory_scope DefaultScope> class atomic_ref_base {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes 32-bit and 64-bit integers, float, double and pointers");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "atomic_ref's default order is relaxed, acq_rel or seq_cst");

public:
  using value_type = T;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::acquire : DefaultOrder;
  static constexpr memory_order default_write_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::release : DefaultOrder;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref_base(T &object) : address_(&object) {}

  bool is_lock_free() const noexcept { return true; }

  T load(memory_order order = default_read_order, memory_scope scope = DefaultScope) const noexcept {
    return apply<falx::atomic_operation::load>(0, order, scope);
  }
  operator T() const noexcept { return load(); }
  void store(T value, memory_order order = default_write_order,
             memory_scope scope = DefaultScope) const noexcept {
    apply<falx::atomic_operation::store>(to_bits(value), order, scope);
  }
  T exchange(T value, memory_order order = DefaultOrder, memory_scope scope = DefaultScope) const noexcept {
    return apply<falx::atomic_operation::exchange>(to_bits(value), order, scope);
  }

  bool compare_exchange_strong(T &expected, T desired, memory_order order = DefaultOrder,
                               memory_scope scope = DefaultScope) const noexcept {
    const std::uint64_t wanted = to_bits(expected);
    const std::uint64_t found = __falx_atomic_compare_exchange(type, address_, wanted, to_bits(desired),
                                                               for_builtin(order), for_builtin(scope));
    expected = from_bits(found);
    return found == wanted;
  }
  bool compare_exchange_strong(T &expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = DefaultScope) const noexcept {
    const bool both = success == memory_order::release && failure == memory_order::acquire;
    const memory_order stronger = success < failure ? failure : success;
    return compare_exchange_strong(expected, desired, both ? memory_order::acq_rel : stronger, scope);
  }
  template <class... Consistency>
  bool compare_exchange_weak(T &expected, T desired, Consistency... consistency) const noexcept {
    return compare_exchange_strong(expected, desired, consistency...);
  }

protected:
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static std::uint64_t to_bits(T value) { return sycl::bit_cast<bits>(value); }
  static T from_bits(std::uint64_t value) { return sycl::bit_cast<T>(static_cast<bits>(value)); }

  template <falx::atomic_operation Operation>
  T apply(std::uint64_t operand, memory_order order, memory_scope scope) const {
    return from_bits(
        __falx_atomic(Operation, type, address_, operand, for_builtin(order), for_builtin(scope)));
  }

private:
  static constexpr falx::atomic_type type = [] {
    using falx::atomic_type;
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? atomic_type::f32 : atomic_type::f64;
    if (std::is_signed_v<T>) return sizeof(T) == 4 ? atomic_type::i32 : atomic_type::i64;
    return sizeof(T) == 4 ? atomic_type::u32 : atomic_type::u64;
  }();

  T *address_;
};

} // namespace detail::bases

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space = access::address_space::generic_space>
class atomic_ref : public detail::atomic_ref_base<T, DefaultOrder, DefaultScope> {
  using base = detail::atomic_ref_base<T, DefaultOrder, DefaultScope>;
  using operation = falx::atomic_operation;

public:
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

  explicit atomic_ref(T &object) : base(object) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  T operator=(T value) const noexcept {
    this->store(value);
    return value;
  }

  T fetch_add(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    return this->template apply<operation::add>(step_bits(operand), order, scope);
  }
  T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    return fetch_add(negated(operand), order, scope);
  }
  T operator+=(difference_type operand) const noexcept { return advanced(fetch_add(operand), operand); }
  T operator-=(difference_type operand) const noexcept { return *this += negated(operand); }

#define FALX_FETCH(name, kind, condition)                                                                    \
  template <class U = T, FALX_REQUIRES(condition<U>)>                                                        \
  T name(T operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope) const noexcept {   \
    return this->template apply<operation::kind>(base::to_bits(operand), order, scope);                      \
  }
  FALX_FETCH(fetch_min, min, std::is_arithmetic_v)
  FALX_FETCH(fetch_max, max, std::is_arithmetic_v)
  FALX_FETCH(fetch_and, bit_and, std::is_integral_v)
  FALX_FETCH(fetch_or, bit_or, std::is_integral_v)
  FALX_FETCH(fetch_xor, bit_xor, std::is_integral_v)
#undef FALX_FETCH

  T operator&=(T operand) const noexcept { return fetch_and(operand) & operand; }
  T operator|=(T operand) const noexcept { return fetch_or(operand) | operand; }
  T operator^=(T operand) const noexcept { return fetch_xor(operand) ^ operand; }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }

private:
  // Integers wrap around, so their arithmetic is unsigned.
  static std::uint64_t step_bits(difference_type step) {
    if constexpr (std::is_pointer_v<T>)
      return step * sizeof(std::remove_pointer_t<T>);
    else
      return base::to_bits(step);
  }
  static difference_type negated(difference_type step) {
    if constexpr (std::is_integral_v<T>)
      return base::from_bits(0 - base::to_bits(step));
    else
      return -step;
  }
  static T advanced(T value, difference_type step) {
    if constexpr (std::is_integral_v<T>)
      return base::from_bits(base::to_bits(value) + base::to_bits(step));
    else
      return value + step;
  }
};

FALX_END_NAMESPACE
