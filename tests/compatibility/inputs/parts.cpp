// Calls each build of part.cpp.
#include <sycl/sycl.hpp>

using part = void(sycl::queue &queue, std::size_t &name_length);
part in_debug_mode, without_exceptions, in_a_hidden_library;

int main() {
  sycl::queue queue;
  const std::string name = queue.get_context().get_devices().at(0).get_info<sycl::info::device::name>();
  int right = 0;
  for (part *each : {in_a_hidden_library, in_debug_mode, without_exceptions}) {
    std::size_t length = 0;
    try {
      each(queue, length);
    } catch (const sycl::exception &problem) {
      right += length == name.size() && problem.code() == sycl::errc::invalid &&
               problem.code().message() == "invalid error";
    }
  }
  std::puts(right == 3 ? "ok" : "wrong");
}
