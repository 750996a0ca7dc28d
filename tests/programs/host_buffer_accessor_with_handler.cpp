// An accessor with target::host_buffer that is made with a handler orders its command, and blocks nobody.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <future>

int main() {
  sycl::queue queue;
  sycl::buffer<int> cell(1);
  std::promise<void> submitted;
  const auto on_host = [&](auto change) {
    queue.submit([&](sycl::handler &group) {
      const auto view = cell.get_access<sycl::access_mode::read_write, sycl::target::host_buffer>(group);
      group.host_task([=] { change(view[0]); });
    });
  };
  on_host([&](int &value) {
    submitted.get_future().wait();
    value = 5;
  });
  queue.submit([&](sycl::handler &group) {
    group.single_task([view = sycl::accessor(cell, group)] { view[0] *= 3; });
  });
  on_host([](int &value) { value += 2; });
  submitted.set_value();
  std::puts(sycl::host_accessor(cell)[0] == 17 ? "ok" : "wrong value");
}
