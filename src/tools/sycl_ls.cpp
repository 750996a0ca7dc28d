// sycl-ls: lists the devices that a program would see, in DPC++'s format.
#include <sycl/platform.hpp>

#include <CLI/CLI.hpp>

#include <iostream>

int main(int argc, char **argv) try {
  CLI::App options("Lists the SYCL devices that a program would see.");
  CLI11_PARSE(options, argc, argv);
  for (const sycl::platform &platform : sycl::platform::get_platforms()) {
    const char *backend = platform.get_backend() == sycl::backend::cuda ? "cuda" : "native_cpu";
    unsigned index = 0;
    for (const sycl::device &device : platform.get_devices())
      std::cout << '[' << backend << ':' << (device.is_gpu() ? "gpu" : "cpu") << "][" << backend << ':'
                << index++ << "] " << platform.get_info<sycl::info::platform::name>() << ", "
                << device.get_info<sycl::info::device::name>() << ' '
                << device.get_info<sycl::info::device::version>() << " ["
                << device.get_info<sycl::info::device::driver_version>() << "]\n";
  }
} catch (const std::exception &problem) {
  std::cerr << "sycl-ls: " << problem.what() << '\n';
  return 1;
}
