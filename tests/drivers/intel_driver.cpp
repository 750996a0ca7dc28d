// What can be seen of Falx on Intel's GPU driver when that executes nothing. tests/run_on_intel_driver runs
// it.
#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

namespace {

class intel_driver : public testing::Test {
protected:
  sycl::queue queue{sycl::gpu_selector_v};
};

TEST_F(intel_driver, the_reported_maximum_and_more_can_be_allocated) {
  const size_t most = queue.get_device().get_info<sycl::info::device::max_mem_alloc_size>();
  for (const size_t bytes : {most, size_t{4097} << 20})
    for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host}) {
      void *memory = sycl::malloc(bytes, queue, kind);
      EXPECT_NE(memory, nullptr) << bytes << " bytes of kind " << static_cast<int>(kind);
      sycl::free(memory, queue);
    }
}

TEST_F(intel_driver, kernels_print_without_doubles) {
  ASSERT_FALSE(queue.get_device().has(sycl::aspect::fp64));
  auto *value = sycl::malloc_device<float>(1, queue);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::stream out(64, 64, group);
        group.single_task([=] {
          assert(*value > 0);
          out << *value;
          printf("%f\n", *value);
          sycl::ext::oneapi::experimental::printf("%f %f %f\n", *value, sycl::half(*value), 0.25);
        });
      })
      .wait_and_throw();
  sycl::free(value, queue);
}

TEST_F(intel_driver, copies_fills_and_dependencies_are_accepted) {
  using triple = std::array<char, 3>;
  std::vector<triple> plain(1000);
  auto *memory = sycl::malloc_device<triple>(plain.size(), queue);
  sycl::queue other(queue.get_context(), queue.get_device(), sycl::property::queue::in_order());
  const sycl::event filled = queue.fill(memory, triple{1, 2, 3}, plain.size());
  other.memset(memory, 1, 17, filled);
  other.copy(memory, plain.data(), plain.size());
  const std::array<int, 1000> large{};
  other.parallel_for(sycl::range(70000, 3),
                     [=](sycl::id<2> at) { memory[0][0] = static_cast<char>(large[at[1]]); });
  EXPECT_NO_THROW(other.wait_and_throw());
  sycl::free(memory, queue);
}

} // namespace
