// Checks a descriptor's layouts, and gives its transforms their arrays.
#include "mkl/dft/dft.hpp"

#include <oneapi/mkl/dft.hpp>

namespace falx::mkl {
namespace {

template <class T> struct scaled_copy_kernel {
  signal from, to;
  T scale;

  void operator()(sycl::id<3> id) const {
    const auto outer = static_cast<int64_t>(id[0]);
    const std::array<int64_t, 4> index = {outer / to.counts[1], outer % to.counts[1],
                                          static_cast<int64_t>(id[1]), static_cast<int64_t>(id[2])};
    to.store(to.bytes_to(index), scale * from.load<T>(from.bytes_to(index)));
  }
};

// One side of one direction.
struct placed_signal : signal {
  std::string strides_name, distance_name;
  int64_t offset;

  placed_signal(const dft_settings &settings, bool is_backward, bool is_output)
      : signal{.is_double = settings.is_double, .is_split = settings.is_split} {
    const bool is_forward_domain = is_backward == is_output;
    const dft_layout &given = (is_output ? settings.outputs : settings.inputs)[is_backward];
    const char *domain = is_forward_domain ? "FWD" : "BWD";
    strides_name =
        concat(settings.suits_one_direction ? (is_output ? "OUTPUT" : "INPUT") : domain, "_STRIDES");
    distance_name = concat(domain, "_DISTANCE");
    is_complex = !settings.is_real || !is_forward_domain;
    offset = given.strides[0];
    counts = {settings.batch, 1, 1, 1};
    steps = {given.distance, 0, 0, 0};
    std::copy_n(settings.lengths, settings.dimensions, counts.end() - settings.dimensions);
    std::copy_n(given.strides + 1, settings.dimensions, steps.end() - settings.dimensions);
    if (settings.is_real && is_complex) counts[3] = counts[3] / 2 + 1;
    for (int axis = 0; axis < 4; ++axis)
      if (counts[axis] == 1) steps[axis] = axis == 3;
  }

  // Returns the bytes from the start of its array to its end.
  int64_t check_bounds() const {
    double first = offset, last = offset, elements = 1;
    for (int axis = 0; axis < 4; ++axis) {
      (steps[axis] < 0 ? first : last) += static_cast<double>(counts[axis] - 1) * steps[axis];
      elements *= counts[axis];
    }
    if (first < 0) refuse(strides_name, " puts an element at index ", first, ", before its array");
    if (std::max(last, elements) > 0x1p48)
      refuse("the lengths and ", strides_name, " need ", std::max(last, elements),
             " elements, which no memory holds");
    return static_cast<int64_t>(last + 1) * element_bytes();
  }

  // Finds the overlaps of one axis with another.
  void check_distinct() const {
    for (int outer = 0; outer < 4; ++outer)
      for (int inner = 0; inner < 4; ++inner) {
        const int64_t large = std::abs(steps[outer]), small = std::abs(steps[inner]);
        if (counts[outer] == 1 || (large > 0 && (inner == outer || small == 0 || large % small != 0 ||
                                                 large / small >= counts[inner])))
          continue;
        if (outer == 0 || (inner == 0 && large > 0))
          refuse(distance_name, " is ", steps[0], ", which makes the ", counts[0], " transforms overlap");
        refuse(strides_name, " has a stride of ", steps[outer], ", which puts several elements in one place");
      }
  }

  signal with_arrays(const argument *&next, const char *name, bool is_written) const {
    signal placed = *this;
    placed.real_parts = read_array(*next++, name, end_bytes, is_written);
    placed.imaginary_parts = is_split ? read_array(*next++, name, end_bytes, is_written) : placed.real_parts;
    placed.real_parts.origin = offset * element_bytes();
    placed.imaginary_parts.origin = placed.real_parts.origin + (is_split ? 0 : real_bytes());
    return placed;
  }

  int64_t end_bytes = 0;
};

struct direction {
  placed_signal in, out;
  std::exception_ptr objection;

  direction(const dft_settings &settings, bool is_backward)
      : in(settings, is_backward, false), out(settings, is_backward, true) {
    try {
      in.end_bytes = in.check_bounds();
      out.end_bytes = out.check_bounds();
      out.check_distinct();
      if (settings.in_place) check_in_place(settings.is_real);
    } catch (const routine_error &) {
      objection = std::current_exception();
    }
  }

  void check_in_place(bool is_real) const {
    const auto agree = [&](int64_t of_input, int64_t of_output) {
      return of_input * in.element_bytes() == of_output * out.element_bytes();
    };
    const char *rule =
        is_real ? ". The real one must be twice the complex one, but for the last stride." : "";
    if (!agree(in.steps[0], out.steps[0]))
      refuse("an in-place transform needs ", in.distance_name, " and ", out.distance_name, " to agree", rule);
    if (!agree(in.offset, out.offset) || !agree(in.steps[1], out.steps[1]) ||
        !agree(in.steps[2], out.steps[2]) || (!is_real && in.steps[3] != out.steps[3]))
      refuse("an in-place transform needs ", in.strides_name, " and ", out.strides_name, " to agree", rule);
  }
};

class plan {
public:
  plan(raw_handle queue, const dft_settings &settings)
      : queue_(internals::make<sycl::queue>(sycl::detail::counted::copy_of(queue))), settings_(settings),
        directions_{direction(settings, false), direction(settings, true)} {
    // One direction may suffice, as when the windows of a signal overlap.
    if (directions_[0].objection && directions_[1].objection)
      std::rethrow_exception(directions_[0].objection);
    if (settings.is_double && !queue_.get_device().has(sycl::aspect::fp64))
      throw routine_error(problem::unsupported_device, "the device has no double precision");
    transformer_ = make_gpu_transformer(queue_);
    if (!transformer_) transformer_ = make_host_transformer();
    for (const bool is_backward : {false, true})
      if (const direction &way = directions_[is_backward]; !way.objection)
        transformer_->prepare(describe(is_backward, way.in, way.out));
  }

  sycl::event compute(bool is_backward, std::span<const argument> arrays,
                      sycl::detail::handle_span dependencies) const {
    const direction &way = directions_[is_backward];
    if (way.objection) std::rethrow_exception(way.objection);
    if (const size_t needed = (settings_.in_place ? 1 : 2) * (settings_.is_split ? 2 : 1);
        arrays.size() != needed)
      refuse("it is given ", arrays.size(), " arrays, and needs ", needed, " as PLACEMENT is ",
             settings_.in_place ? "INPLACE" : "NOT_INPLACE",
             settings_.is_split ? " and COMPLEX_STORAGE is REAL_REAL" : "");
    const argument *next = arrays.data();
    const signal in = way.in.with_arrays(next, "in", settings_.in_place || settings_.may_destroy_input);
    if (settings_.in_place) next = arrays.data();
    transform wanted = describe(is_backward, in, way.out.with_arrays(next, "out", true));
    sequence work({internals::state(queue_), dependencies});
    // Programs also pass one array twice, whatever its two layouts.
    const bool is_aliased = !wanted.in_place && in.real_parts.data == wanted.out.real_parts.data &&
                            in.real_parts.buffer.state == wanted.out.real_parts.buffer.state;
    if (is_aliased ||
        (wanted.in_place && settings_.is_real && (in.steps[3] != 1 || wanted.out.steps[3] != 1))) {
      copy_scaled(work, in, wanted.in = temporary_like(work, in));
      wanted.in_place = false;
      wanted.may_destroy_input = true;
    }
    transformer_->run(work, wanted);
    return work.finish();
  }

private:
  transform describe(bool is_backward, const signal &in, const signal &out) const {
    return {in,
            out,
            is_backward,
            settings_.in_place,
            settings_.in_place || settings_.may_destroy_input,
            settings_.scales[is_backward]};
  }

  sycl::queue queue_;
  dft_settings settings_;
  direction directions_[2];
  std::unique_ptr<transformer> transformer_;
};

} // namespace

signal packed_like(signal data) {
  data.real_parts = data.imaginary_parts = {};
  data.is_split = false;
  data.steps[3] = 1;
  for (int axis = 3; axis > 0; --axis) data.steps[axis - 1] = data.steps[axis] * data.counts[axis];
  return data;
}

signal temporary_like(sequence &work, const signal &data, sycl::usm::alloc kind) {
  signal made = packed_like(data);
  made.real_parts = made.imaginary_parts = work.temporary(made.bytes_to({made.counts[0]}), kind);
  made.imaginary_parts.origin = made.real_bytes();
  return made;
}

void copy_scaled(sequence &work, const signal &from, const signal &to, double scale) {
  work.submit([&](sycl::handler &group) {
    with_type<float, double>(to.is_double ? element::float64 : element::float32, [&]<class T>(T) {
      group.parallel_for(sycl::range<3>(to.counts[0] * to.counts[1], to.counts[2], to.counts[3]),
                         scaled_copy_kernel<T>{bound(group, from), bound(group, to), static_cast<T>(scale)});
    });
  });
}

extern "C" {

outcome falx_mkl_dft_commit(raw_handle queue, const dft_settings *settings) {
  return guarded("dft", "commit", [&] {
    if (settings->batch < 1) refuse("NUMBER_OF_TRANSFORMS is ", settings->batch, ", and must be positive");
    return sycl::detail::keep(plan(queue, *settings));
  });
}

outcome falx_mkl_dft_compute(raw_handle committed, bool is_backward, const argument *arrays, size_t count,
                             sycl::detail::handle_span dependencies) {
  return guarded("dft", is_backward ? "compute_backward" : "compute_forward", [&] {
    return static_cast<const plan *>(committed.state)->compute(is_backward, {arrays, count}, dependencies);
  });
}
}

} // namespace falx::mkl
