// Builds a program's kernels for the first device, and launches each with arguments of zero. It is for a
// driver that checks every call and executes nothing.
//
//   launch_kernels PROGRAM STEP FIRST [build]
//
// It takes every STEPth kernel from the FIRST on. With `build`, it launches none.
#include "api/bundle.hpp"
#include "device/error.hpp"
#include "runtime/discovery/visible_devices.hpp"
#include "runtime/programs/code_generator.hpp"
#include "runtime/programs/group_limits.hpp"
#include "tools/falx/stored_kernels.hpp"

#include <iostream>

namespace {

using namespace falx;

// Loading it would copy its constants.
void compile(runtime::kernel &code, runtime::device &target) {
  const codegen_request request{
      target.engine().target(), code.description(), code.arguments(), {}, runtime::modules_of(code, target)};
  target.engine().finish_compiling(runtime::generate_code(request));
}

// In the largest work-groups that SYCL would allow it.
void launch(runtime::kernel &code, const program &built, runtime::device &target, stream &line) {
  const kernel_description &kernel = code.description();
  const uint64_t items = runtime::most_group_items(kernel, target);
  if (built.max_group_size < items && kernel.sub_group_size == 0)
    fail(error_kind::nd_range, "its work-groups hold only ", built.max_group_size, " of ", items,
         " work-items");
  const std::vector<std::byte> functor(kernel.functor_size + 1);
  launch_request request{&built, {code.arguments(), kernel, functor.data()}};
  launch_block &sizes = request.arguments.launch();
  std::ranges::fill(sizes.group_size, 1);
  std::ranges::fill(sizes.group_count, 2);
  sizes.group_size[0] = std::min(items, built.max_group_size);
  line.launch(std::move(request));
  line.synchronize();
}

} // namespace

int main(int count, char **arguments) try {
  if (count < 4) fail(error_kind::invalid, "usage: launch_kernels PROGRAM STEP FIRST [build]");
  std::vector<runtime::kernel *> kernels;
  tools::add_kernels(arguments[1], kernels);
  if (runtime::discover().platforms.empty()) fail(error_kind::runtime, "there is no device");
  runtime::device &target = *runtime::discover().platforms.front().devices.front();
  const std::unique_ptr<stream> line =
      count > 4 ? nullptr : target.engine().open_stream(stream_priority::normal);
  size_t passed = 0, failed = 0;
  for (size_t index = std::stoul(arguments[3]); index < kernels.size(); index += std::stoul(arguments[2])) {
    runtime::kernel &code = *kernels[index];
    // That one is meant to be unresolved.
    if (!api::why_incompatible(code, target).empty() || code.description().name == "calls_host") continue;
    try {
      if (line)
        launch(code, code.variants_on(target).generic(), target, *line);
      else
        compile(code, target);
      ++passed;
    } catch (const std::exception &problem) {
      std::cout << "FAILED: " << index << ", " << code.label() << ": " << problem.what()
                << std::endl; // NOLINT(performance-avoid-endl): the driver may crash
      ++failed;
    }
  }
  std::cout << target.label() << ": " << passed << " kernels of " << kernels.size() << " passed, " << failed
            << " failed\n";
  std::cout.flush();
  // The stream must outlive the device's other users, as the runtime's do.
  std::_Exit(passed > 0 && failed == 0 ? 0 : 1);
} catch (const std::exception &problem) {
  std::cout << "FAILED: " << problem.what() << '\n';
  return 1;
}
