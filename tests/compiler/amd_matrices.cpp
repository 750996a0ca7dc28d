// Each type's product becomes the chip's instruction, if the sub-group is a whole wave.
// REQUIRES: amd
// RUN: falx++ -c %s -o %t.o
// RUN: check() { falx-codegen %t.o --target=$1 --kernel=$2 | FileCheck %s --check-prefix=$3; }
// RUN: check gfx908 wide FIRST && check gfx90a wide SECOND && check gfx942 wide THIRD
// RUN: check gfx1100 narrow WMMA && check gfx1201 narrow WMMA
// RUN: falx-codegen %t.o --target=gfx90a --kernel=narrow | not grep v_mfma
//
// Each product is used where it stands, or it could sink into a branch that only some lanes take.
// RUN: falx-codegen %t.o --target=gfx1100 --kernel=narrow --emit=ir | FileCheck %s --check-prefix=PINNED
// PINNED: [[PRODUCT:%[0-9a-z.]+]] = {{.*}}@llvm.amdgcn.wmma
// PINNED-NEXT: asm sideeffect "", "=v,0"({{.*}} [[PRODUCT]])
// FIRST-DAG: v_mfma_f32_16x16x16f16
// FIRST-DAG: v_mfma_f32_16x16x4f32
// FIRST-DAG: v_mfma_i32_16x16x16i8
// SECOND-DAG: v_mfma_f32_16x16x16f16
// SECOND-DAG: v_mfma_f32_16x16x16bf16_1k
// SECOND-DAG: v_mfma_f32_16x16x4f32
// SECOND-DAG: v_mfma_i32_16x16x16i8
// SECOND-DAG: v_mfma_f64_16x16x4f64
// THIRD-DAG: v_mfma_f32_16x16x16_f16
// THIRD-DAG: v_mfma_f32_16x16x16_bf16
// THIRD-DAG: v_mfma_f32_16x16x4_f32
// THIRD-DAG: v_mfma_i32_16x16x32_i8
// THIRD-DAG: v_mfma_f64_16x16x4_f64
// WMMA-DAG: v_wmma_f32_16x16x16_f16
// WMMA-DAG: v_wmma_f32_16x16x16_bf16
// WMMA-DAG: v_wmma_i32_16x16x16_iu8

// AMD's matrix instruction calculator gives these places for the last sum of lane 21: row 7, or for doubles
// row 13, and column 5.
// RUN: falx-codegen %t.o --target=gfx90a --kernel=places --emit=ir | FileCheck %s --check-prefix=PLACES
// PLACES: store i32 7051305,
#include <sycl/sycl.hpp>

namespace matrix = sycl::ext::oneapi::experimental::matrix;
using matrix::layout, matrix::use, sycl::sub_group;

template <class T, class Sum, class Stored = T> void multiply(sub_group lanes, void *memory) {
  using shape =
      matrix::matrix_params<sycl::ext::oneapi::experimental::architecture::amd_gpu_gfx90a, T, T, Sum>;
  typename shape::template joint_matrix_a<sub_group, layout::row_major> a;
  typename shape::template joint_matrix_b<sub_group, layout::col_major> b;
  typename shape::template joint_matrix_c<sub_group> sums;
  const sycl::global_ptr<Stored> factors(static_cast<Stored *>(memory));
  joint_matrix_load(lanes, a, factors, 64);
  joint_matrix_load(lanes, b, factors, 64);
  joint_matrix_fill(lanes, sums, 0);
  joint_matrix_mad(lanes, sums, a, b, sums);
  joint_matrix_store(lanes, sums, sycl::global_ptr<Sum>(static_cast<Sum *>(memory)), 64, layout::row_major);
}

void multiply_all(sub_group lanes, void *memory) {
  multiply<sycl::half, float>(lanes, memory);
  multiply<sycl::ext::oneapi::bfloat16, float>(lanes, memory);
  multiply<matrix::precision::tf32, float, float>(lanes, memory);
  multiply<int8_t, int>(lanes, memory);
  multiply<double, double>(lanes, memory);
}

template <class Sum> int last_place(sub_group lanes) {
  matrix::joint_matrix<sub_group, Sum, use::accumulator, 16, 16> sums;
  size_t place = 0;
  sycl::ext::intel::experimental::matrix::joint_matrix_apply(
      lanes, sums, [&](Sum &, size_t row, size_t column) { place = 100 * row + column; });
  return place;
}

void launch(sycl::queue &queue, int *memory) {
  const sycl::nd_range<1> wave(64, 64);
  queue.parallel_for<class wide>(wave, [=](sycl::nd_item<1> at) [[sycl::reqd_sub_group_size(64)]] {
    multiply_all(at.get_sub_group(), memory);
  });
  queue.parallel_for<class narrow>(wave,
                                   [=](sycl::nd_item<1> at) { multiply_all(at.get_sub_group(), memory); });
  queue.parallel_for<class places>(wave, [=](sycl::nd_item<1> at) [[sycl::reqd_sub_group_size(64)]] {
    if (at.get_local_linear_id() == 21)
      *memory = 10000 * last_place<float>(at.get_sub_group()) + last_place<double>(at.get_sub_group());
  });
}
