// Times the problems of problems.hpp with CUDA.
#include "../cuda/device.hpp"
#include "problems.hpp"

template <class Problem> __global__ void make(bench::object_bytes *objects) {
  Problem::make(objects, blockIdx.x * block + threadIdx.x);
}

template <class Problem> __global__ void compute(const bench::object_bytes *objects, float *out) {
  const unsigned i = blockIdx.x * block + threadIdx.x;
  out[i] = Problem::compute(objects, i);
}

int main() {
  bench::for_each_call_problem([](auto problem) {
    using Problem = decltype(problem);
    const gpu_array<bench::object_bytes> room(Problem::count);
    const gpu_array<float> results(Problem::count);
    auto *objects = room.get();
    make<Problem><<<blocks_for(Problem::count), block>>>(objects);
    time_launch(problem,
                [&] { compute<Problem><<<blocks_for(Problem::count), block>>>(objects, results.get()); });
    bench::check_calls<Problem>(results.to_host());
  });
}
