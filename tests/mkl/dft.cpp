// Transforms of random sizes and layouts, against the sum that defines them.
#include "arrays.hpp"

#include <oneapi/mkl/dfti.hpp>

MKL_SUITE(dft);

namespace {

using namespace mkl::dft;
using setting = config_param;
using numbers = std::vector<int64_t>;

struct layout {
  numbers counts, strides; // the batch is the first axis
  int64_t offset = 0, size = 0;

  // In the order of a packed array.
  numbers places() const {
    numbers all = {offset};
    for (size_t axis = 0; axis < counts.size(); ++axis) {
      numbers longer;
      for (const int64_t start : all)
        for (int64_t index = 0; index < counts[axis]; ++index)
          longer.push_back(start + index * strides[axis]);
      all = longer;
    }
    return all;
  }
  numbers setting() const {
    numbers values = strides;
    values[0] = offset;
    return values;
  }
};

// Packed, or with gaps, or with its axes in any order and direction.
layout choose_layout(dice &random, const numbers &counts) {
  const int64_t freedom = random.below(3);
  layout chosen{counts, counts, freedom ? random.below(3) : 0};
  numbers order(counts.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (freedom == 2) std::rotate(order.begin(), order.begin() + random.below(order.size()), order.end());
  int64_t step = freedom ? random.one_of({1, 1, 2}) : 1;
  for (const int64_t axis : order) {
    const bool is_reversed = freedom == 2 && random.below(4) == 0;
    chosen.strides[axis] = is_reversed ? -step : step;
    if (is_reversed) chosen.offset += (counts[axis] - 1) * step;
    step *= counts[axis] + (freedom ? random.below(3) : 0);
  }
  chosen.size = step + 3;
  return chosen;
}

std::vector<number> transformed(std::vector<number> values, const numbers &counts) {
  int64_t inner = 1;
  for (size_t axis = counts.size() - 1; axis > 0; inner *= counts[axis--]) {
    const int64_t n = counts[axis];
    std::vector<number> roots(n), next(values.size());
    for (int64_t k = 0; k < n; ++k) roots[k] = std::polar(1.0, -2 * M_PI * k / n);
    for (int64_t place = 0; place < static_cast<int64_t>(values.size()); ++place)
      for (int64_t j = 0, k = place / inner % n; j < n; ++j)
        next[place] += values[place + (j - k) * inner] * roots[j * k % n];
    values = next;
  }
  return values;
}

// One domain's data, in arrays of real numbers.
struct side {
  layout where;
  bool is_complex, is_split;
  std::array<test_array, 2> own;
  test_array *arrays = own.data();

  void fill(element type) {
    for (test_array &each : own) {
      each.type = type;
      each.values.assign(2 * where.size, gap);
    }
  }
  number &part(int64_t place, int which) const {
    if (!is_complex) return arrays[0].values.at(place);
    return is_split ? arrays[which].values.at(place) : arrays[0].values.at(2 * place + which);
  }
  void write(const std::vector<number> &values) const {
    const numbers places = where.places();
    for (size_t index = 0; index < places.size(); ++index) {
      part(places[index], 0) = values[index].real();
      if (is_complex) part(places[index], 1) = values[index].imag();
    }
  }
  // Leaves gaps in their place.
  std::vector<number> take() const {
    std::vector<number> values;
    for (const int64_t place : where.places())
      values.emplace_back(std::exchange(part(place, 0), gap).real(),
                          is_complex ? std::exchange(part(place, 1), gap).real() : 0);
    return values;
  }
};

template <class Descriptor, class... Arrays>
void compute(bool is_backward, Descriptor &plan, Arrays &&...arrays) {
  if (is_backward)
    compute_backward(plan, arrays...);
  else
    compute_forward(plan, arrays...);
}

template <precision Precision, domain Domain> void try_transform(sycl::queue &queue, dice &random) {
  using real = std::conditional_t<Precision == precision::DOUBLE, double, float>;
  constexpr element type = mkl::detail::element_of<real>;
  constexpr bool is_real = Domain == domain::REAL;
  numbers counts(2 + random.below(3));
  for (int64_t &each : counts)
    each = counts.size() == 2 ? random.one_of({1, 2, 64, 77, 127, 360}) : random.one_of({1, 3, 4, 7, 10});
  counts[0] = random.one_of({1, 3});
  numbers spectrum_counts = counts;
  if (is_real) spectrum_counts.back() = counts.back() / 2 + 1;
  const bool in_place = random.below(2), is_split = !is_real && random.below(4) == 0,
             is_backward = random.below(2);
  const bool has_buffers = random.below(4) == 0, may_destroy = random.below(2);
  side samples{choose_layout(random, counts), !is_real, is_split},
      spectrum{choose_layout(random, spectrum_counts), true, is_split};
  if (in_place) {
    // The real array has to fit where the complex one is, so its last axis runs forward and is the innermost.
    while (is_real && spectrum.where.strides.back() != 1)
      spectrum.where = choose_layout(random, spectrum_counts);
    samples.where = spectrum.where;
    samples.where.counts = counts;
    if (is_real) samples.where.offset *= 2;
    for (size_t axis = 0; is_real && axis + 1 < counts.size(); ++axis) samples.where.strides[axis] *= 2;
    samples.arrays = spectrum.arrays;
  }
  SCOPED_TRACE(testing::Message() << testing::PrintToString(counts)
                                  << testing::PrintToString(samples.where.strides)
                                  << testing::PrintToString(spectrum.where.strides)
                                  << " in_place=" << in_place << " is_split=" << is_split
                                  << " is_backward=" << is_backward << " may_destroy=" << may_destroy);

  std::vector<number> signal(samples.where.places().size()), frequencies;
  for (number &each : signal) each = random.value_for(is_real ? type : element::complex32);
  const std::vector<number> whole = transformed(signal, counts);
  for (size_t place = 0; place < whole.size(); ++place)
    if (static_cast<int64_t>(place) % counts.back() < spectrum_counts.back())
      frequencies.push_back(whole[place]);
  samples.fill(type);
  spectrum.fill(type);
  side &in = is_backward ? spectrum : samples, &out = is_backward ? samples : spectrum;
  in.write(is_backward ? frequencies : signal);

  const real scale = random.one_of({1.0, 0.25});
  descriptor<Precision, Domain> plan(numbers(counts.begin() + 1, counts.end()));
  plan.set_value(setting::PLACEMENT, in_place ? DFTI_INPLACE : DFTI_CONFIG_VALUE::DFTI_NOT_INPLACE);
  plan.set_value(setting::DESTROY_INPUT, may_destroy ? config_value::ALLOW : config_value::AVOID);
  plan.set_value(setting::COMPLEX_STORAGE,
                 is_split ? config_value::REAL_REAL : config_value::COMPLEX_COMPLEX);
  plan.set_value(setting::NUMBER_OF_TRANSFORMS, counts[0]);
  plan.set_value(setting::FWD_DISTANCE, samples.where.strides[0]);
  plan.set_value(setting::BWD_DISTANCE, spectrum.where.strides[0]);
  plan.set_value(is_backward ? setting::BACKWARD_SCALE : setting::FORWARD_SCALE, scale);
  const bool by_role = random.below(4) == 0;
  plan.set_value(by_role ? setting::INPUT_STRIDES : setting::FWD_STRIDES,
                 (by_role ? in : samples).where.setting());
  plan.set_value(by_role ? setting::OUTPUT_STRIDES : setting::BWD_STRIDES,
                 (by_role ? out : spectrum).where.setting().data());
  plan.commit(queue);
  const auto run = [&](auto array) {
    if (in_place && !is_split) return compute(is_backward, plan, array(in.arrays[0]));
    if (in_place || !is_split)
      return compute(is_backward, plan, array(in.arrays[0]), array(out.arrays[is_split]));
    compute(is_backward, plan, array(in.arrays[0]), array(in.arrays[1]), array(out.arrays[0]),
            array(out.arrays[1]));
  };
  if (has_buffers)
    run([](test_array &each) -> auto & { return each.buffer<real>(); });
  else
    run([&](test_array &each) { return each.usm<real>(queue); });
  queue.wait_and_throw();

  for (int which = 0; which <= is_split; ++which) {
    if (!in_place) {
      const std::vector<number> kept = in.arrays[which].download(queue);
      if (!may_destroy)
        EXPECT_TRUE(is_close(as_column(kept), as_column(in.arrays[which].values), tolerance_of(type)));
    }
    out.arrays[which].values = out.arrays[which].download(queue);
  }
  const double growth = is_backward ? static_cast<double>(signal.size()) / counts[0] : 1;
  EXPECT_TRUE(is_close(as_column(out.take()), scale * growth * as_column(is_backward ? signal : frequencies),
                       tolerance_of(type)));
  if (in_place) in.take();
  EXPECT_EQ(std::count(out.arrays[0].values.begin(), out.arrays[0].values.end(), gap),
            out.arrays[0].values.size());
}

template <precision Precision, domain Domain> void try_transforms(sycl::queue &queue) {
  if (Precision == precision::DOUBLE && !queue.get_device().has(sycl::aspect::fp64)) GTEST_SKIP();
  dice random;
  for (int round = 0; round < (Precision == precision::SINGLE ? 80 : 30); ++round)
    try_transform<Precision, Domain>(queue, random);
}

} // namespace

TEST_P(dft, complex_floats) { try_transforms<precision::SINGLE, domain::COMPLEX>(queue); }
TEST_P(dft, real_floats) { try_transforms<precision::SINGLE, domain::REAL>(queue); }
TEST_P(dft, complex_doubles) { try_transforms<precision::DOUBLE, domain::COMPLEX>(queue); }
TEST_P(dft, real_doubles) { try_transforms<precision::DOUBLE, domain::REAL>(queue); }

TEST_P(dft, the_default_layout_is_padded_and_in_place) {
  descriptor<precision::SINGLE, domain::REAL> plan({3, 4});
  numbers strides;
  plan.get_value(setting::FWD_STRIDES, &strides);
  EXPECT_EQ(strides, (numbers{0, 6, 1}));
  plan.set_value(setting::BACKWARD_SCALE, 1.0 / 12);
  plan.commit(queue);
  auto data = shared<float>(18, 1);
  compute_forward(plan, data.data()).wait();
  EXPECT_TRUE(each_is(data, 18, [](size_t i) { return i == 0 ? 12 : 0; }));
  // A copy shares the plan, and outlives the original.
  auto copy = std::exchange(plan, 1);
  compute_backward(copy, data.data()).wait();
  EXPECT_FLOAT_EQ(data[15], 1);
}

TEST_P(dft, a_mistake_names_its_setting) {
  using mkl::invalid_argument;
  using complex = descriptor<precision::SINGLE, domain::COMPLEX>;
  auto data = shared<std::complex<float>>(64);
  EXPECT_TRUE(refuses<invalid_argument>({"a length is 0"}, [] { complex({4, 0}); }));
  EXPECT_TRUE(refuses<mkl::unimplemented>({"4 dimensions"}, [] { complex({2, 2, 2, 2}); }));
  if (queue.get_device().is_cpu())
    EXPECT_TRUE(refuses<mkl::unimplemented>({"536870912", "2^29"}, [&] { complex(1 << 29).commit(queue); }));
  complex plan(8);
  EXPECT_TRUE(
      refuses<invalid_argument>({"LENGTHS cannot be set"}, [&] { plan.set_value(setting::LENGTHS, 4); }));
  EXPECT_TRUE(refuses<invalid_argument>({"FWD_STRIDES needs an offset"},
                                        [&] { plan.set_value(setting::FWD_STRIDES, numbers{1}); }));
  plan.commit(queue);
  EXPECT_TRUE(
      refuses<invalid_argument>({"2 arrays", "INPLACE"}, [&] { compute_forward(plan, &data[0], &data[8]); }));
  sycl::buffer<std::complex<float>> small(7);
  EXPECT_TRUE(refuses<invalid_argument>({"has 56 bytes", "need 64"}, [&] { compute_forward(plan, small); }));
  plan.set_value(setting::NUMBER_OF_TRANSFORMS, 2);
  EXPECT_TRUE(refuses<mkl::uninitialized>({"not committed"}, [&] { compute_forward(plan, data.data()); }));
  EXPECT_TRUE(refuses<invalid_argument>({"BWD_DISTANCE is 0", "overlap"}, [&] { plan.commit(queue); }));
  plan.set_value(setting::FWD_DISTANCE, 8);
  plan.set_value(setting::BWD_DISTANCE, 9);
  EXPECT_TRUE(
      refuses<invalid_argument>({"in-place", "FWD_DISTANCE and BWD_DISTANCE"}, [&] { plan.commit(queue); }));
}
