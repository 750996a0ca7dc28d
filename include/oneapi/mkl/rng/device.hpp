// Random numbers inside kernels.
#pragma once

#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/rng/distributions.hpp>
#include <oneapi/mkl/types.hpp>

namespace oneapi::mkl::rng::device {

using namespace distributions;

template <class Generator, std::int32_t VecSize> class basic_engine {
  using seed_type = typename Generator::seed_type;
  using seeds = std::initializer_list<seed_type>;

public:
  static constexpr seed_type default_seed = 1;
  static constexpr std::int32_t vec_size = VecSize;

  basic_engine() : basic_engine(default_seed) {}
  basic_engine(seed_type seed, std::uint64_t offset = 0) : basic_engine(seeds{seed}, {offset}) {}
  basic_engine(seeds seed, std::uint64_t offset = 0) : basic_engine(seed, {offset}) {}
  basic_engine(seed_type seed, generators::long_number offset) : basic_engine(seeds{seed}, offset) {}
  basic_engine(seeds seed, generators::long_number offset) : falx_generator(seed) {
    falx_generator.skip(offset);
  }

  Generator falx_generator;
};

template <std::int32_t VecSize = 1> class philox4x32x10 : public basic_engine<generators::philox, VecSize> {
public:
  using basic_engine<generators::philox, VecSize>::basic_engine;
};

template <std::int32_t VecSize = 1> class mrg32k3a : public basic_engine<generators::mrg, VecSize> {
public:
  using basic_engine<generators::mrg, VecSize>::basic_engine;
};

template <class Distribution, class Engine>
typename Distribution::result_type generate_single(Distribution &distribution, Engine &engine) {
  return distribution.sample(engine.falx_generator);
}

template <class Distribution, class Engine> auto generate(Distribution &distribution, Engine &engine) {
  if constexpr (Engine::vec_size == 1) {
    return generate_single(distribution, engine);
  } else {
    sycl::vec<typename Distribution::result_type, Engine::vec_size> samples;
    for (int index = 0; index < Engine::vec_size; ++index)
      samples[index] = generate_single(distribution, engine);
    return samples;
  }
}

template <class Engine> void skip_ahead(Engine &engine, generators::long_number count) {
  engine.falx_generator.skip(count);
}
template <class Engine> void skip_ahead(Engine &engine, std::uint64_t count) {
  engine.falx_generator.skip({count});
}

template <class Engine> class engine_accessor {
public:
  engine_accessor(sycl::buffer<Engine> &engines, sycl::handler &group) : engines_(engines, group) {}

  Engine load(std::size_t id) const { return engines_[id]; }
  void store(const Engine &engine, std::size_t id) const { engines_[id] = engine; }

private:
  sycl::accessor<Engine> engines_;
};

// Keeps an engine for each work-item between kernels.
template <class Engine = philox4x32x10<>> class engine_descriptor {
public:
  // Engine `i` starts `i * offset` numbers into the stream.
  engine_descriptor(sycl::queue &queue, sycl::range<1> range, std::uint64_t seed, std::uint64_t offset)
      : engine_descriptor(queue, range, [=](sycl::item<1> item) {
          const std::uint64_t index = item.get_linear_id();
          return Engine(seed, {index * offset, sycl::mul_hi(index, offset)});
        }) {}
  template <class Make>
  engine_descriptor(sycl::queue &queue, sycl::range<1> range, Make make) : engines_(range) {
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor engines(engines_, group, sycl::write_only, sycl::no_init);
      group.parallel_for(range, [=](sycl::item<1> item) { engines[item] = make(item); });
    });
  }

  engine_accessor<Engine> get_access(sycl::handler &group) { return {engines_, group}; }

private:
  sycl::buffer<Engine> engines_;
};

} // namespace oneapi::mkl::rng::device
