// Squares eight matrices that start and end on the host, on one queue or several: pipeline [QUEUES [SIZE]]
#include "kernels.hpp"
#include "measure.hpp"

struct job {
  float *input, *output; // on the host
  float *a, *c;          // on the device
};

int main(int argc, char **argv) {
  const size_t queue_count = argc > 1 ? read_number(argv[1], "number of queues", 1, 8) : 1;
  const size_t n = argc > 2 ? read_number(argv[2], "size", 64, 8192) : 512;
  std::vector<sycl::queue> queues;
  while (queues.size() < queue_count) queues.emplace_back(sycl::property::queue::in_order{});

  std::vector<job> jobs(8);
  for (job &each : jobs) {
    each.input = sycl::malloc_host<float>(n * n, queues[0]);
    each.output = sycl::malloc_host<float>(n * n, queues[0]);
    each.a = sycl::malloc_device<float>(n * n, queues[0]);
    each.c = sycl::malloc_device<float>(n * n, queues[0]);
    fill_randomly(each.input, n * n);
  }

  const double time = median_milliseconds([&] {
    for (size_t j = 0; j < jobs.size(); ++j) {
      sycl::queue &queue = queues[j % queues.size()];
      queue.copy(jobs[j].input, jobs[j].a, n * n);
      multiply_blocked(queue, jobs[j].a, jobs[j].a, jobs[j].c, n);
      queue.copy(jobs[j].c, jobs[j].output, n * n);
    }
    for (sycl::queue &queue : queues) queue.wait();
  });

  bool right = true;
  for (const job &each : jobs) {
    right &= is_product(each.input, each.input, each.output, n);
    for (float *matrix : {each.input, each.output, each.a, each.c}) sycl::free(matrix, queues[0]);
  }
  std::printf("%.2f ms  %s\n", time, right ? "right" : "WRONG");
  return right ? 0 : 1;
}
