// What random calls of BLAS do not meet: bad arguments, order, and numbers at the edges.
#include "arrays.hpp"

#include <oneapi/mkl/blas.hpp>

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

MKL_SUITE(blas_rules);

namespace blas = mkl::blas;
using mkl::invalid_argument;
constexpr auto plain = mkl::transpose::nontrans;

TEST_P(blas_rules, a_bad_argument_is_named) {
  auto values = shared<float>(64);
  float *a = values.data(), *none = nullptr;
  EXPECT_TRUE(refuses<invalid_argument>({"oneapi::mkl::blas::gemm: k is -1"}, [&] {
    blas::gemm(queue, plain, plain, 2, 2, -1, 1, a, 2, a, 2, 0, a, 2);
  }));
  EXPECT_TRUE(refuses<invalid_argument>({"ldb is 2", "at least 3", "row of b"}, [&] {
    blas::row_major::gemm(queue, plain, plain, 2, 3, 2, 1, a, 2, a, 2, 0, a, 3);
  }));
  EXPECT_TRUE(
      refuses<invalid_argument>({"y is a null pointer"}, [&] { blas::axpy(queue, 4, 1, a, 1, none, 1); }));
  EXPECT_TRUE(refuses<invalid_argument>({"incx is 0"},
                                        [&] { blas::gemv(queue, plain, 2, 2, 1, a, 2, a, 0, 0, a, 1); }));
  EXPECT_TRUE(refuses<invalid_argument>({"trans is 84"}, [&] {
    blas::gemv(queue, static_cast<mkl::transpose>('T'), 2, 2, 1, a, 2, a, 1, 0, a, 1);
  }));
  EXPECT_TRUE(refuses<invalid_argument>({"axpy_batch: stride_y is 0"},
                                        [&] { blas::axpy_batch(queue, 4, 1, a, 1, 0, a + 8, 1, 0, 2); }));
  EXPECT_TRUE(refuses<invalid_argument>({"x would have", "no memory holds"}, [&] {
    blas::scal(queue, int64_t{1} << 40, 2, a, int64_t{1} << 40);
  }));
  sycl::buffer<float> small(6);
  EXPECT_TRUE(refuses<invalid_argument>({"the buffer x has 24 bytes", "need 28"},
                                        [&] { blas::scal(queue, 4, 2, small, 2); }));
}

TEST_P(blas_rules, groups_have_parameters_of_their_own_and_a_bad_one_stops_all) {
  auto x = shared<float>(12, 1), y = shared<float>(12, 0);
  const float *from[] = {&x[0], &x[4], &x[8]}, alpha[] = {2, 9, 3};
  float *to[] = {&y[0], &y[4], &y[8]};
  int64_t n[] = {3, 4, -2};
  const int64_t steps[] = {1, 1, 2}, sizes[] = {1, 0, 2};
  EXPECT_THROW(blas::axpy_batch(queue, n, alpha, from, steps, to, steps, 3, sizes), invalid_argument);
  n[2] = 2;
  blas::axpy_batch(queue, n, alpha, from, steps, to, steps, 3, sizes).wait();
  EXPECT_EQ(std::vector(y.begin(), y.end()), (std::vector<float>{2, 2, 2, 0, 3, 0, 3, 0, 3, 0, 3, 0}));
}

TEST_P(blas_rules, a_call_follows_its_dependencies_and_reads_usm_scalars_after_them) {
  auto x = shared<float>(100), y = shared<float>(100, 1), alpha = shared<float>(1), total = shared<float>(1);
  const sycl::event slow = queue.submit([&](sycl::handler &group) {
    group.host_task([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      std::fill(x.begin(), x.end(), 2);
      alpha[0] = 3;
    });
  });
  const sycl::event added = blas::axpy(queue, 100, alpha.data(), x.data(), 1, y.data(), 1, {slow});
  const sycl::event nothing = blas::scal(queue, 0, 1, y.data(), 1, {added});
  blas::asum(queue, 100, y.data(), 1, total.data(), {nothing}).wait();
  EXPECT_EQ(total[0], 700);
}

TEST_P(blas_rules, buffers_order_calls_and_kernels) {
  sycl::buffer<float> whole(1024), total(1);
  sycl::buffer<float> second_half(whole, 512, 512);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(whole, group, sycl::write_only);
    group.parallel_for(1024, [=](size_t i) { all[i] = i; });
  });
  blas::scal(queue, 2, 10, second_half, 1);
  blas::asum(queue, 514, whole, 1, total);
  EXPECT_EQ(sycl::host_accessor(total)[0], 511 * 256 + 5120 + 5130);
}

TEST_P(blas_rules, a_norm_neither_overflows_nor_underflows) {
  auto x = shared<float>(2), result = shared<float>(1);
  for (const float scale : {1e-40F, 1e-25F, 1.0F, 1e25F, 5e37F}) {
    x = {3 * scale, -4 * scale};
    // With a negative increment, no library takes it.
    blas::nrm2(queue, 2, x.data(), -1, result.data()).wait();
    EXPECT_NEAR(result[0] / scale, 5, 1e-4) << scale;
  }
}

TEST_P(blas_rules, a_search_finds_the_first_nan_and_counts_from_its_base) {
  auto x = shared<float>(5000, 1);
  auto index = shared<int64_t>(1);
  x[17] = x[4000] = -3;
  blas::iamax(queue, 5000, x.data(), 1, index.data(), mkl::index_base::one).wait();
  EXPECT_EQ(index[0], 18);
  x[2500] = x[4999] = NAN;
  blas::iamin(queue, 5000, x.data(), 1, index.data()).wait();
  EXPECT_EQ(index[0], 2500);
}

TEST_P(blas_rules, a_real_factor_scales_the_parts_of_complex_numbers) {
  auto x = shared<std::complex<float>>(2, {INFINITY, 3});
  blas::scal(queue, 2, 2.0F, x.data(), 1).wait();
  EXPECT_EQ(x[1], std::complex<float>(INFINITY, 6));
}

TEST_P(blas_rules, a_modified_rotation_rescales_extreme_weights) {
  auto v = shared<float>(8);
  v = {1e9, 1e-9, 1e-3, 0, 0, 0, 0, 0};
  blas::rotmg(queue, &v[0], &v[1], &v[2], 2, &v[3]).wait();
  EXPECT_EQ(v[3], -1);
  EXPECT_NEAR((v[4] * 1e-3 + v[6] * 2) / v[2], 1, 1e-5);
  EXPECT_NEAR(v[5] * 1e-3 + v[7] * 2, 0, 1e-6);
  EXPECT_NEAR(v[0] * v[2] * v[2], 1e3, 1e-2);
  EXPECT_TRUE(v[0] < 0x1p24 && v[1] > 0x1p-24);
}

TEST_P(blas_rules, only_a_compute_mode_makes_a_product_less_exact) {
  constexpr int64_t n = 256;
  constexpr float fine = 1 + 0x1p-15;
  auto a = shared<float>(n * n, fine), b = shared<float>(n * n, 1), c = shared<float>(n * n);
  for (const auto mode :
       {blas::compute_mode::float_to_tf32, blas::compute_mode::float_to_bf16, blas::compute_mode::standard}) {
    blas::gemm(queue, plain, plain, n, n, n, 1, a.data(), n, b.data(), n, 0, c.data(), n, mode).wait();
    EXPECT_NEAR(c.back(), n * fine, mode == blas::compute_mode::standard ? 0 : 0.01);
  }
}

TEST_P(blas_rules, threads_share_a_queue) {
  auto y = shared<float>(4 * 64, 0), x = shared<float>(64, 1);
  std::vector<std::thread> threads(4);
  for (int index = 0; index < 4; ++index)
    threads[index] = std::thread([&, index] {
      sycl::event last;
      for (int round = 0; round < 200; ++round)
        last = blas::axpy(queue, 64, index, x.data(), 1, &y[index * 64], 1, {last});
    });
  for (std::thread &each : threads) each.join();
  queue.wait_and_throw();
  EXPECT_TRUE(each_is(y, y.size(), [](size_t i) { return 200 * (i >> 6); }));
}

TEST_P(blas_rules, a_product_survives_a_fork) {
  if (device.get_backend() != sycl::backend::native_cpu) GTEST_SKIP() << "only the CPU's library has threads";
  constexpr int64_t n = 768;
  auto a = shared<float>(n * n, 1), c = shared<float>(n * n);
  for (int round = 1; round <= 4; ++round) {
    sycl::event done = blas::gemm(queue, plain, plain, n, n, n, 1, a.data(), n, a.data(), n, 1, c.data(), n);
    std::this_thread::sleep_for(std::chrono::milliseconds(round));
    const pid_t child = fork();
    if (child == 0) _exit(0);
    EXPECT_EQ(waitpid(child, nullptr, 0), child);
    done.wait();
    EXPECT_EQ(c.back(), round * n);
  }
}

TEST_P(blas_rules, the_kernels_of_the_library_are_not_among_those_of_the_program) {
  for (const sycl::kernel_id &each : sycl::get_kernel_ids())
    EXPECT_EQ(std::strstr(each.get_name(), "sum_kernel"), nullptr);
}
