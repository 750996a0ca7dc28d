// One function, NAME, that makes SYCL return lists and strings, and then fail.
#include <sycl/sycl.hpp>

#ifndef NAME
#define NAME part
#endif

[[gnu::visibility("default")]] void NAME(sycl::queue &queue, std::size_t &name_length) {
  for (const sycl::device &each : queue.get_context().get_devices())
    if (each == queue.get_device() && !each.get_info<sycl::info::device::sub_group_sizes>().empty())
      name_length = each.get_info<sycl::info::device::name>().size();
  sycl::free(&name_length, queue);
}
