// The inputs and outputs of random kernels.
#pragma once

#include "generated/kernel_interface.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <random>

namespace generated {

// On the CPU the array lies between two inaccessible regions, so an inactive lane's access there faults. It
// is USM, as kernels are specialised for what is known of their allocations. It is never freed.
template <class T> T *guarded_array(size_t count, const sycl::queue &queue) {
  const size_t page = getpagesize(), guard = 16 * page, bytes = (count * sizeof(T) + page - 1) / page * page;
  char *start = sycl::aligned_alloc_shared<char>(page, guard + bytes + guard, queue);
  if (!start) throw std::bad_alloc();
  char *end = start + guard + bytes;
  if (queue.get_backend() == sycl::backend::native_cpu &&
      (mprotect(start, guard, PROT_NONE) != 0 || mprotect(end, guard, PROT_NONE) != 0))
    throw std::system_error(errno, std::generic_category(), "mprotect");
  return reinterpret_cast<T *>(end) - count;
}

// Arguments with the inputs alone, which are the same in every run.
inline arguments make_inputs(const sycl::queue &queue) {
  auto *in = guarded_array<u32>(words, queue);
  auto *floats = guarded_array<float>(words, queue);
  auto *doubles = guarded_array<double>(words, queue);
  auto *table = guarded_array<record>(most_items, queue);
  std::mt19937_64 dice;
  for (u32 i = 0; i < words; ++i) {
    in[i] = i * 2654435761U >> i % 29;
    floats[i] = doubles[i] = 0.5 + 1.49 * std::ldexp(dice(), -64);
  }
  for (u32 i = 0; i < most_items; ++i) {
    const u64 bits = dice();
    const part nested{u8(bits >> 8), i32(bits >> 16), {i16(bits >> 5), i16(i), i16(bits >> 48)}};
    table[i] = {u8(bits), dice(), nested, u16(bits >> 40), floats[i]};
  }
  arguments given{};
  given.in = in;
  given.float_in = floats;
  given.double_in = doubles;
  given.table = table;
  given.may_return = queue.get_backend() != sycl::backend::opencl;
  return given;
}

struct outputs {
  explicit outputs(const sycl::queue &queue)
      : out(guarded_array<u32>(words, queue)), records(guarded_array<record>(most_items, queue)),
        results(guarded_array<real_results>(most_items, queue)), total(guarded_array<float>(1, queue)) {}

  // Clears the outputs, and returns the arguments with which a kernel writes to them.
  arguments prepare(arguments given, const constants &captured) const {
    std::fill_n(out, words, 0);
    std::fill_n(records, most_items, record{});
    std::fill_n(results, most_items, real_results{});
    *total = 0;
    static_cast<constants &>(given) = captured;
    given.sample = given.table[captured.seed % most_items];
    given.out = out;
    given.records = records;
    given.results = results;
    return given;
  }

  u32 *out;
  record *records;
  real_results *results;
  float *total;
};

} // namespace generated
