// Fourier transforms go to the GPU's library, or else to KISS FFT on the host.
#pragma once

#include "mkl/sequence.hpp"

namespace falx::mkl {

// The input or the output of a batch of transforms. Its axes are the batch and three dimensions, of which the
// first ones have one element if the transform has fewer.
struct signal {
  memory real_parts, imaginary_parts;   // of the first element
  std::array<int64_t, 4> counts, steps; // the steps are in elements
  bool is_double, is_complex, is_split;

  int64_t real_bytes() const { return is_double ? sizeof(double) : sizeof(float); }
  int64_t element_bytes() const { return real_bytes() * (is_complex && !is_split ? 2 : 1); }
  int64_t bytes_to(const std::array<int64_t, 4> &index) const {
    return (index[0] * steps[0] + index[1] * steps[1] + index[2] * steps[2] + index[3] * steps[3]) *
           element_bytes();
  }

  template <class T> std::complex<T> load(int64_t bytes) const {
    return {*reinterpret_cast<T *>(real_parts.data + bytes),
            is_complex ? *reinterpret_cast<T *>(imaginary_parts.data + bytes) : 0};
  }
  template <class T> void store(int64_t bytes, std::complex<T> value) const {
    *reinterpret_cast<T *>(real_parts.data + bytes) = value.real();
    if (is_complex) *reinterpret_cast<T *>(imaginary_parts.data + bytes) = value.imag();
  }
};

inline signal bound(sycl::handler &group, signal data) {
  data.real_parts = bound(group, data.real_parts);
  if (data.is_complex) data.imaginary_parts = bound(group, data.imaginary_parts);
  return data;
}

// The same sizes without gaps, and without memory.
signal packed_like(signal data);
signal temporary_like(sequence &work, const signal &data, sycl::usm::alloc kind = sycl::usm::alloc::device);
void copy_scaled(sequence &work, const signal &from, const signal &to, double scale = 1);

struct transform {
  signal in, out;
  bool is_backward, in_place, may_destroy_input;
  double scale;

  int64_t length(int axis) const { return std::max(in.counts[axis], out.counts[axis]); }
};

// The plans of one descriptor. Any thread may use it.
class transformer {
public:
  virtual ~transformer() = default;
  // Does ahead what a run with aligned arrays would need.
  virtual void prepare(const transform &wanted) = 0;
  virtual void run(sequence &work, const transform &wanted) = 0;
};

// Null if the device has no library.
std::unique_ptr<transformer> make_gpu_transformer(const sycl::queue &queue);
std::unique_ptr<transformer> make_host_transformer();

} // namespace falx::mkl
