// Transforms on the host, one axis after another and always in double precision. Eigen's KISS FFT does each
// line.
#include "mkl/dft/dft.hpp"

#include <unsupported/Eigen/FFT>

#include <bit>
#include <numbers>

namespace falx::mkl {
namespace {

using line = std::vector<complex64>;

int64_t largest_prime_factor(int64_t number) {
  for (int64_t factor = 2; factor * factor <= number; ++factor)
    while (number % factor == 0 && number > factor) number /= factor;
  return number;
}

// A forward transform of one length. KISS FFT takes time in proportion to the prime factors, so a large one
// goes by Bluestein's convolution.
class line_transform {
public:
  explicit line_transform(int64_t length)
      : length_(length), factor_(largest_prime_factor(length)),
        size_(factor_ > 61 ? std::bit_ceil<uint64_t>(2 * length - 1) : length) {
    // Eigen reckons with four times the size in an int.
    if (size_ >= 1 << 29)
      throw routine_error(problem::unimplemented,
                          concat("the length ", length_,
                                 " is too great for the host, which takes lengths below 2^29, or up to 2^27 "
                                 "with a prime factor above 61"));
    if (length_ == 1) return;
    line wrapped(size_);
    for (int64_t k = 0; k < length_ && size_ != length_; ++k) {
      const auto phase = static_cast<double>(static_cast<__int128>(k) * k % (2 * length_));
      chirp_.push_back(std::polar(1.0, -std::numbers::pi * phase / length_));
      wrapped[k] = wrapped[(size_ - k) % size_] = std::conj(chirp_[k]) / static_cast<double>(size_);
    }
    // The first transform makes the plan, which threads then only read.
    line transformed(size_);
    forward(wrapped, transformed);
    if (size_ != length_) filter_ = std::move(transformed);
  }

  // Of the lines that `run` takes.
  int64_t size() const { return size_; }
  // Other factors than 2, 3 and 5 use a scratch array in the object.
  bool can_be_shared() const { return size_ != length_ || factor_ <= 5; }

  void run(line &values, line &spare) const {
    if (length_ == 1) return;
    if (size_ == length_) {
      forward(values, spare);
      return values.swap(spare);
    }
    for (int64_t k = 0; k < size_; ++k) values[k] = k < length_ ? values[k] * chirp_[k] : 0;
    forward(values, spare);
    for (int64_t k = 0; k < size_; ++k) spare[k] = std::conj(spare[k] * filter_[k]);
    forward(spare, values);
    for (int64_t k = 0; k < length_; ++k) values[k] = std::conj(values[k]) * chirp_[k];
  }

private:
  void forward(const line &from, line &to) const { fft_.fwd(to.data(), from.data(), size_); }

  int64_t length_, factor_, size_;
  mutable Eigen::FFT<double> fft_;
  line chirp_, filter_;
};

// All the lines along one axis. The backward transform is the forward one between conjugates.
struct pass {
  std::shared_ptr<const line_transform> shared;
  signal from, to;
  int axis;
  bool is_backward;
  double scale;

  int64_t count_lines() const {
    return to.counts[0] * to.counts[1] * to.counts[2] * to.counts[3] / to.counts[axis];
  }

  template <class T> void run(int64_t first, int64_t end) const {
    const std::optional<line_transform> own = shared->can_be_shared() ? std::nullopt : std::optional(*shared);
    const line_transform &fft = own ? *own : *shared;
    line values(fft.size()), spare(fft.size());
    const int64_t given = from.counts[axis], wanted = to.counts[axis];
    const int64_t read_step = from.steps[axis] * from.element_bytes(),
                  write_step = to.steps[axis] * to.element_bytes();
    const auto oriented = [&](complex64 value) { return is_backward ? std::conj(value) : value; };
    for (int64_t number = first; number < end; ++number) {
      std::array<int64_t, 4> index{};
      for (int64_t other = 3, rest = number; other >= 0; --other) {
        if (other == axis) continue;
        index[other] = rest % to.counts[other];
        rest /= to.counts[other];
      }
      const int64_t source = from.bytes_to(index), target = to.bytes_to(index);
      for (int64_t k = 0; k < given; ++k) values[k] = oriented(from.load<T>(source + k * read_step));
      for (int64_t k = given; k < wanted; ++k) values[k] = std::conj(values[wanted - k]);
      fft.run(values, spare);
      for (int64_t k = 0; k < wanted; ++k)
        to.store(target + k * write_step, std::complex<T>(scale * oriented(values[k])));
    }
  }
};

class host_transformer final : public transformer {
public:
  void prepare(const transform &wanted) override {
    for (int axis = 1; axis < 4; ++axis)
      if (!lines_[axis]) lines_[axis] = std::make_shared<line_transform>(wanted.length(axis));
  }

  void run(sequence &work, const transform &wanted) override {
    if (work.is_on_cpu()) return run_passes(work, wanted);
    transform near = wanted;
    near.in = temporary_like(work, wanted.in, sycl::usm::alloc::host);
    near.out = temporary_like(work, wanted.out, sycl::usm::alloc::host);
    near.may_destroy_input = true;
    copy_scaled(work, wanted.in, near.in);
    run_passes(work, near);
    copy_scaled(work, near.out, wanted.out);
  }

private:
  // The real side of a transform meets the last axis.
  void run_passes(sequence &work, const transform &wanted) const {
    const bool ends_real = !wanted.out.is_complex;
    std::vector<int> axes;
    for (const int axis : ends_real ? std::array{1, 2, 3} : std::array{3, 2, 1})
      if (axis == 3 || wanted.length(axis) > 1) axes.push_back(axis);
    signal from = wanted.in, between = ends_real ? wanted.in : wanted.out;
    if (ends_real && axes.size() > 1 && !wanted.may_destroy_input) between = temporary_like(work, wanted.in);
    for (const int axis : axes) {
      const bool is_last = axis == axes.back();
      work.submit([&](sycl::handler &group) {
        const pass lines{lines_[axis], bound(group, from), bound(group, is_last ? wanted.out : between),
                         axis,         wanted.is_backward, is_last ? wanted.scale : 1};
        run_on_host(work, group, lines.count_lines(), [lines](int64_t first, int64_t end) {
          lines.to.is_double ? lines.run<double>(first, end) : lines.run<float>(first, end);
        });
      });
      from = between;
    }
  }

  std::shared_ptr<const line_transform> lines_[4];
};

} // namespace

std::unique_ptr<transformer> make_host_transformer() { return std::make_unique<host_transformer>(); }

} // namespace falx::mkl
