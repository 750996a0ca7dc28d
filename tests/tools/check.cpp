// `falx check` finds each kind of bug once, with its line, and leaves the mended kernels alone.
// RUN: falx++ -O2 -g %s -o %t
// RUN: not falx check -- %t 2>&1 | FileCheck --implicit-check-not="falx check:" %s
// RUN: falx check %t mended 2>&1 | FileCheck --check-prefix=CLEAN %s
// CLEAN: falx check: no findings.
// RUN: falx check %t idle idle 2>&1 | FileCheck %s --check-prefix=IDLE --implicit-check-not=findings
// IDLE: falx check: no kernel ran.
// RUN: not falx check sh -c 'kill -KILL $$' 2>&1 | FileCheck %s --check-prefix=KILLED --implicit-check-not=findings
// KILLED: falx check: nothing was checked, as the program did not load Falx.
// KILLED: falx check: the program did not finish (Killed), so the rest of it is not checked.
// RUN: env ONEAPI_DEVICE_SELECTOR=cuda:0 falx check -- env | not grep ONEAPI_DEVICE_SELECTOR
// RUN: falx++ %s -o %t.bare && not falx check %t.bare 2>&1 | FileCheck --check-prefix=BARE %s
// BARE: findings. Build with -g to see files and lines.
#include <sycl/sycl.hpp>

namespace {

// 1 where the kernels have their bugs, and 0 where they are mended.
int wrong = 1;

void leave_memory(sycl::queue &queue) {
  const int by = wrong;
  int *values = sycl::malloc_shared<int>(100, queue);
  // CHECK: falx check: check.cpp:[[@LINE+2]]: a write of 4 bytes at offset 400 is outside a shared USM allocation of 400 bytes
  // CHECK-NEXT: in work-item 99 of kernel 'past_end' (check.cpp:[[@LINE+1]])
  queue.parallel_for<class past_end>(100, [=](int i) { values[i + by] = i; }).wait();
  // CHECK: falx check: check.cpp:[[@LINE+1]]: a read of 4 bytes at offset -4 is outside a shared USM allocation
  queue.single_task([=] { values[1] = values[-by]; }).wait();

  int *stale = sycl::malloc_device<int>(4, queue);
  sycl::free(stale, queue);
  int on_stack = 0;
  // CHECK: falx check: check.cpp:[[@LINE+1]]: a write of 4 bytes in a device USM allocation of 16 bytes that has been freed
  queue.single_task([to = by ? stale : values] { *to = 1; }).wait();
  // CHECK: falx check: check.cpp:[[@LINE+1]]: a write of 4 bytes at {{.*}} plain host memory
  queue.single_task([to = by ? &on_stack : values] { *to = 1; }).wait();
  // CHECK: falx check: check.cpp:[[@LINE+1]]: a write of 4 bytes through a null pointer
  queue.single_task([to = by ? nullptr : values] { *to = 1; }).wait();
  sycl::free(values, queue);

  sycl::buffer<float> line(64);
  sycl::buffer<float, 2> grid({8, 8});
  queue
      .submit([&](sycl::handler &group) {
        const sycl::accessor part(line, group, sycl::range(10), sycl::id(20), sycl::write_only);
        const sycl::accessor cells(grid, group, sycl::write_only);
        const sycl::local_accessor<float> first(16, group);
        const sycl::local_accessor<float> second(16, group);
        group.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
          // CHECK: falx check: check.cpp:[[@LINE+1]]: a write of 4 bytes at offset 40 is outside an accessor's range of 40 bytes
          part[9 + by] = 1;
          // CHECK: falx check: check.cpp:[[@LINE+1]]: index 8 in dimension 1 is outside an accessor's range of 8
          cells[2][7 + by] = 1;
          // CHECK: falx check: check.cpp:[[@LINE+1]]: a write of 4 bytes at offset 64 is outside a local accessor of 64 bytes
          first[15 + by] = 1;
          second[2] = second[3];
          second[0] = 1;
          // CHECK: falx check: check.cpp:[[@LINE+1]]: a read of 4 bytes of local memory that nothing in this work-group has written
          part[0] = second[by];
        });
      })
      .wait();
}

void leave_private_arrays(sycl::queue &queue) {
  const int by = wrong;
  int *out = sycl::malloc_shared<int>(1, queue);
  queue
      .single_task([=] {
        int sums[4] = {};
        // CHECK: falx check: check.cpp:[[@LINE+2]]: index 4 is outside an array of 4 elements
        // CHECK: Keep the index within the array
        for (int i = 0; i <= 4; ++i) i == 4 && by == 0 ? 0 : sums[i] = i;
        constexpr std::array<int, 3> table = {1, 2, 3};
        // CHECK: falx check: check.cpp:[[@LINE+1]]: index -1 is outside an array of 3 elements
        *out = sums[by] + table[-by];
        struct {
          int rows[2][3], after;
        } grid{};
        // CHECK: falx check: check.cpp:[[@LINE+1]]: index 3 is outside an array of 3 elements
        grid.rows[1][2 + by] = grid.rows[0][3 + by];
        // CHECK: falx check: check.cpp:[[@LINE+2]]: a write of 4 bytes at offset 16 is outside a private array or variable of 16 bytes
        const auto clear = [](int *first, const int *last) {
          for (; first != last; ++first) *first = 0;
        };
        clear(sums + by, &sums[4 + by]);
      })
      .wait();
  sycl::free(out, queue);
}

void narrow_scopes(sycl::queue &queue) {
  using scope = sycl::memory_scope;
  const bool is_wrong = wrong == 1;
  int *total = sycl::malloc_shared<int>(1, queue);
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> part(1, group);
        group.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
          using counter = sycl::atomic_ref<int, sycl::memory_order::acq_rel, scope::device>;
          if (item.get_group().leader()) part[0] = 0;
          item.barrier();
          // CHECK: falx check: check.cpp:[[@LINE+2]]: memory_scope::sub_group is too narrow for an atomic write of 4 bytes at offset 0 of a local accessor, which work-item 31 wrote at check.cpp:[[@LINE+2]]
          // CHECK: Give both atomics memory_scope::work_group.
          counter(part[0]).fetch_add(1, sycl::memory_order::relaxed,
                                     is_wrong ? scope::sub_group : scope::work_group);
          item.barrier();
          // CHECK: falx check: check.cpp:[[@LINE+2]]: memory_scope::work_group is too narrow {{.*}} which another work-group wrote
          // CHECK: Give both atomics memory_scope::device.
          counter(*total).fetch_add(part[0], sycl::memory_order::acq_rel,
                                    is_wrong ? scope::work_group : scope::device);
        });
      })
      .wait();
  sycl::free(total, queue);
}

void race(sycl::queue &queue) {
  const int by = wrong;
  auto *bytes = sycl::malloc_shared<char>(1024, queue);
  int *values = sycl::malloc_shared<int>(1024, queue);
  // CHECK: falx check: check.cpp:[[@LINE+1]]: data race: a write of 1 byte {{.*}} which another work-item wrote at check.cpp:[[@LINE+1]]
  queue.parallel_for(1024, [=](int i) { bytes[i >> by] = static_cast<char>(i); }).wait();
  // Writes of one value do not race, nor do atomics with a volatile read or with a guess for an exchange.
  queue
      .parallel_for(1024,
                    [=](int) {
                      values[2] = 7;
                      int *const place = values + 4;
                      int guess = *place;
                      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*place)
                          .compare_exchange_strong(guess, guess + 1);
                      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
                          values[3]) ^= static_cast<volatile int *>(values)[3];
                    })
      .wait();
  queue
      .parallel_for(1024,
                    [=](int i) {
                      // CHECK: falx check: check.cpp:[[@LINE+1]]: data race: {{.*}} of a shared USM allocation, which another work-item
                      if (by == 1) values[0] += i;
                      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
                          values[1]) += i;
                    })
      .wait();
  queue
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> tile(64, group);
        group.parallel_for(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> item) {
          const size_t own = item.get_local_id(0);
          tile[own] = 1;
          item.barrier();
          const int next = tile[(own + 1) % 64];
          if (by == 0) item.barrier();
          // CHECK: falx check: check.cpp:[[@LINE+2]]: data race: a write {{.*}} local accessor, which work-item 0 read at check.cpp:[[@LINE-2]] with no barrier
          // CHECK-NEXT: in work-item 1 of work-group
          if (own > 0) tile[own] = next;
        });
      })
      .wait();
  sycl::free(bytes, queue);
  sycl::free(values, queue);
}

void part_ways(sycl::queue &queue) {
  const size_t reached = wrong == 1 ? 40 : 64;
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [=](sycl::nd_item<1> item) {
                      // CHECK: falx check: check.cpp:[[@LINE+1]]: only 40 of the 64 work-items of a work-group reach this barrier or collective; work-item 40 has returned
                      if (item.get_local_id(0) < reached) item.barrier();
                    })
      .wait();
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [=](sycl::nd_item<1> item) {
                      // CHECK: falx check: check.cpp:[[@LINE+1]]: only 8 of the 32 work-items of a sub-group reach
                      if (item.get_local_id(0) < reached) sycl::group_broadcast(item.get_sub_group(), 1);
                    })
      .wait();
}

} // namespace

// CHECK: falx check: checked 14 launches of 14 kernels, 0 copies and fills and 6 USM allocations.
// CHECK: falx check: the program exited with status 0.
// CHECK: falx check: 20 findings.
int main(int argc, char **) {
  wrong = argc == 1 ? 1 : 0;
  sycl::queue queue(sycl::gpu_selector_v);
  if (argc > 2) return 0;
  leave_memory(queue);
  leave_private_arrays(queue);
  narrow_scopes(queue);
  race(queue);
  part_ways(queue);
}
