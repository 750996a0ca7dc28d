// Two devices in one context: two identical GPUs if there are any, and otherwise two halves of the CPU.
#include <sycl/sycl.hpp>

#include <iostream>
#include <numeric>

namespace {

std::vector<sycl::device> find_pair() {
  const auto gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  if (gpus.size() >= 2) return {gpus[0], gpus[1]};
  const sycl::device cpu(sycl::cpu_selector_v);
  const size_t half = cpu.get_info<sycl::info::device::max_compute_units>() / 2;
  if (half == 0) return {cpu, cpu};
  return cpu.create_sub_devices<sycl::info::partition_property::partition_by_counts>({half, half});
}

} // namespace

int main() {
  constexpr size_t count = 1 << 20;
  const std::vector<sycl::device> pair = find_pair();
  const sycl::context context(pair);
  sycl::queue first(context, pair[0]);
  sycl::queue second(context, pair[1]);

  // USM: events order the work across devices, and the copy goes peer to peer where the hardware can.
  auto *made = sycl::malloc_device<size_t>(count, first);
  auto *received = sycl::malloc_device<size_t>(count, second);
  const sycl::event computed = first.parallel_for(count, [=](size_t i) { made[i] = 2 * i; });
  const sycl::event copied = second.copy(made, received, count, computed);

  // A buffer follows the commands that use it.
  std::vector<size_t> values(count);
  {
    sycl::buffer data(values);
    second.submit([&](sycl::handler &group) {
      group.depends_on(copied);
      const sycl::accessor out(data, group, sycl::write_only, sycl::no_init);
      group.parallel_for(count, [=](size_t i) { out[i] = received[i] + 1; });
    });
    first.submit([&](sycl::handler &group) {
      const sycl::accessor inout(data, group);
      group.parallel_for(count, [=](size_t i) { inout[i] *= 3; });
    });
  }
  sycl::free(made, context);
  sycl::free(received, context);

  const bool right = std::accumulate(values.begin(), values.end(), size_t{0}) == 3 * count * count;
  std::cout << (right ? "ok" : "wrong result") << " on two of "
            << pair[0].get_info<sycl::info::device::name>() << '\n';
  return right ? 0 : 1;
}
