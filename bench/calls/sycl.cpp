// Times the problems of problems.hpp with SYCL.
#include "../sycl/device.hpp"
#include "problems.hpp"

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  bench::for_each_call_problem([&](auto problem) {
    using Problem = decltype(problem);
    const device_array<bench::object_bytes> room(queue, Problem::count);
    const device_array<float> results(queue, Problem::count);
    auto *objects = room.get();
    queue.parallel_for(Problem::count, [=](size_t i) { Problem::make(objects, i); });
    time_on(queue, problem, [&] {
      queue.parallel_for(Problem::count,
                         [=, out = results.get()](size_t i) { out[i] = Problem::compute(objects, i); });
    });
    bench::check_calls<Problem>(results.to_host());
  });
}
