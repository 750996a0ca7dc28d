// Fills arrays with random numbers. An engine keeps its state on the host, and each call launches one kernel
// that is compiled with the program.
#pragma once

#include <oneapi/mkl/detail/calls.hpp>
#include <oneapi/mkl/rng/distributions.hpp>

namespace oneapi::mkl::rng {

using namespace distributions;

template <class Generator, typename Generator::seed_type DefaultSeed> class basic_engine {
  using seed_type = typename Generator::seed_type;

public:
  static constexpr seed_type default_seed = DefaultSeed;

  basic_engine(sycl::queue queue, seed_type seed = default_seed) : basic_engine(std::move(queue), {seed}) {}
  basic_engine(sycl::queue queue, std::initializer_list<seed_type> seed)
      : falx_queue(std::move(queue)), falx_generator(seed) {}

  sycl::queue falx_queue;
  Generator falx_generator;
};

class philox4x32x10 : public basic_engine<generators::philox, 0> {
public:
  using basic_engine::basic_engine;
};

// The numbers always come in the order of the one stream.
namespace mrg32k3a_mode {
struct optimal {};
inline constexpr optimal optimal_v{};
} // namespace mrg32k3a_mode

class mrg32k3a : public basic_engine<generators::mrg, 1> {
public:
  using basic_engine::basic_engine;
  mrg32k3a(sycl::queue queue, std::uint32_t seed, mrg32k3a_mode::optimal)
      : basic_engine(std::move(queue), seed) {}
  mrg32k3a(sycl::queue queue, std::initializer_list<std::uint32_t> seed, mrg32k3a_mode::optimal)
      : basic_engine(std::move(queue), seed) {}
};

using default_engine = philox4x32x10;

template <class Engine> void skip_ahead(Engine &engine, generators::long_number count) {
  engine.falx_generator.skip(count);
}
template <class Engine> void skip_ahead(Engine &engine, std::uint64_t count) {
  engine.falx_generator.skip({count});
}

} // namespace oneapi::mkl::rng

namespace oneapi::mkl::detail {

// `output` gives the pointer or accessor for a handler.
template <class Distribution, class Engine, class Output>
sycl::event fill_randomly(const Distribution &distribution, Engine &engine, std::int64_t n, std::size_t room,
                          const events &dependencies, Output output) {
  if (const char *objection = distribution.objection()) refuse("rng", "generate", objection);
  if (n < 0) refuse("rng", "generate", "n is " + std::to_string(n) + ", and must not be negative");
  const auto count = static_cast<std::size_t>(n);
  if (count > room)
    refuse("rng", "generate",
           "r has room for " + std::to_string(room) + " numbers, and n is " + std::to_string(n));

  const auto start = engine.falx_generator;
  constexpr std::size_t run = decltype(start)::numbers_worth_a_skip,
                        together = Distribution::samples_together;
  sycl::event filled = engine.falx_queue.submit([&](sycl::handler &group) {
    group.depends_on(dependencies);
    group.parallel_for(sycl::range<1>((count + run - 1) / run),
                       [=, results = output(group)](std::size_t item) {
                         auto source = start;
                         source.skip({item * run * Distribution::numbers});
                         Distribution own = distribution;
                         for (std::size_t index = 0; index < run; ++index)
                           if (item * run + index < count) results[item * run + index] = own.sample(source);
                       });
  });
  engine.falx_generator.skip({(count + together - 1) / together * together * Distribution::numbers});
  return filled;
}

} // namespace oneapi::mkl::detail

namespace oneapi::mkl::rng {

template <class Distribution, class Engine>
sycl::event generate(const Distribution &distribution, Engine &engine, std::int64_t n,
                     typename Distribution::result_type *r, const detail::events &dependencies = {}) {
  return detail::fill_randomly(distribution, engine, n, r ? SIZE_MAX : 0, dependencies,
                               [=](sycl::handler &) { return r; });
}

template <class Distribution, class Engine>
void generate(const Distribution &distribution, Engine &engine, std::int64_t n,
              sycl::buffer<typename Distribution::result_type> &r) {
  detail::fill_randomly(distribution, engine, n, r.size(), {},
                        [&](sycl::handler &group) { return sycl::accessor(r, group, sycl::write_only); });
}

} // namespace oneapi::mkl::rng
