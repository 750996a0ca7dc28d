// Queues, buffers and USM owned by objects with static storage work before main and
// are destroyed cleanly after it, including write-back. "ok" is printed last of all.
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <sycl/sycl.hpp>

static int early_data[4] = {1, 1, 1, 1}, late_data[4] = {2, 2, 2, 2};

static struct Verdict {
  ~Verdict() {
    bool good = early_data[3] == 9 && late_data[3] == 6;
    if (good)
      std::puts("ok");
    else
      std::printf("write-back at exit gave %d and %d, expected 9 and 6\n", early_data[3], late_data[3]);
    std::fflush(stdout);
    if (!good) std::_Exit(1);
  }
} verdict;

// Constructed before the first SYCL call, so destroyed after anything that call creates.
static std::optional<sycl::buffer<int>> late_buffer;
static struct Pool {
  std::optional<sycl::queue> queue;
  int *block = nullptr;
  ~Pool() {
    if (block && queue) sycl::free(block, *queue);
  }
} pool;

static sycl::queue global_queue;
static sycl::buffer<int> early_buffer{early_data, 4};

static void triple(sycl::queue &q, sycl::buffer<int> &b) {
  q.submit([&](sycl::handler &h) {
     sycl::accessor a{b, h};
     h.parallel_for(b.get_range(), [=](sycl::id<1> i) { a[i] *= 3; });
   }).wait();
}
static struct Starter {
  Starter() { triple(global_queue, early_buffer); }
} starter;

int main() {
  static sycl::queue local_queue;
  triple(local_queue, early_buffer);
  pool.queue.emplace();
  late_buffer.emplace(late_data, sycl::range<1>{4});
  triple(*pool.queue, *late_buffer);
  if (pool.queue->get_device().has(sycl::aspect::usm_device_allocations)) {
    pool.block = sycl::malloc_device<int>(64, *pool.queue);
    pool.queue->fill(pool.block, 3, 64).wait();
  }
}
