// Kernels for what only Intel's GPUs have, which the real driver compiles and the mock runs.
#pragma once

#include <sycl/sycl.hpp>

// D = A B + C, where A and C lie by rows. Each sub-group of two has its own rows.
template <size_t Lanes, size_t M, size_t N, size_t K, sycl::ext::oneapi::experimental::matrix::layout OfB,
          class A, class B, class C>
void multiply_matrices(sycl::queue &queue, A *a, B *b, C *c) {
  using namespace sycl::ext::oneapi::experimental::matrix;
  const auto global = [](auto *pointer) {
    return sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::no>(
        pointer);
  };
  const auto kernel = [=](sycl::nd_item<1> at) [[sycl::reqd_sub_group_size(Lanes)]] {
    const sycl::sub_group lanes = at.get_sub_group();
    const size_t top = lanes.get_group_linear_id() * M;
    joint_matrix<sycl::sub_group, A, use::a, M, K, layout::row_major> left;
    joint_matrix<sycl::sub_group, B, use::b, K, N, OfB> right;
    joint_matrix<sycl::sub_group, C, use::accumulator, M, N> sums;
    joint_matrix_load(lanes, left, global(a + top * K), K);
    joint_matrix_load(lanes, right, global(b), OfB == layout::row_major ? N : N * 4 / sizeof(B));
    joint_matrix_load(lanes, sums, global(c + top * N), N, layout::row_major);
    joint_matrix_mad(lanes, sums, left, right, sums);
    joint_matrix_store(lanes, sums, global(c + top * N), N, layout::row_major);
  };
  queue.parallel_for(sycl::nd_range<1>(2 * Lanes, 2 * Lanes), kernel).wait_and_throw();
}

// Calls `product` with the sub-group size, the shape, the layout of B and the types, for each instruction.
template <size_t Lanes, class Product> void for_each_dpas(Product product) {
  using sycl::ext::oneapi::bfloat16;
  using enum sycl::ext::oneapi::experimental::matrix::layout;
  product.template operator()<Lanes, 16, 2 * Lanes, 32, row_major, sycl::half, sycl::half, float>();
  product.template operator()<Lanes, 11, 9, 6, ext_intel_packed, bfloat16, bfloat16, float>();
  product.template operator()<Lanes, 8, Lanes, 32, ext_intel_packed, int8_t, uint8_t, int>();
  product.template operator()<Lanes, 3, 5, 37, row_major, uint8_t, int8_t, int>();
}
