#include "runtime/programs/spills.hpp"

#include "abi/opencl_kernel.hpp"
#include "device/error.hpp"
#include "runtime/programs/code_generator.hpp"

namespace falx::runtime {
namespace {

// For each thread. Older drivers report this much for any spill at all.
constexpr uint64_t tolerated_spill_bytes = 1024;

uint64_t spills_of_an_item(const opencl_kernel &kernel) { return kernel.spill_bytes / kernel.thread_lanes; }

} // namespace

std::string with_few_spills(std::string binary, codegen_request request, device &target) {
  std::optional<spirv_features> features = parse_spirv_features(request.target.architecture);
  const auto size = known_group_size(request.known);
  if (!features || features->cpu || !size) return binary;
  opencl_kernel best = read_opencl_kernel(binary);
  for (const uint32_t lanes : {16U, 8U}) {
    if (!best.has_sub_groups || best.spill_bytes <= tolerated_spill_bytes ||
        lanes < target.facts().smallest_sub_group_size)
      break;
    features->simd16 = lanes == 16;
    features->simd8 = lanes == 8;
    request.target.architecture = name_of(*features);
    std::string generated = generate_code(request);
    if (read_opencl_kernel(generated).thread_lanes != lanes) break;
    std::string other = target.engine().finish_compiling(std::move(generated));
    opencl_kernel narrower = read_opencl_kernel(other);
    // A work-group has only so many threads.
    if (narrower.max_group_size < (*size)[0] * (*size)[1] * (*size)[2]) break;
    // Some drivers count private arrays too, which no width makes smaller.
    if (2 * spills_of_an_item(narrower) > spills_of_an_item(best)) continue;
    best = std::move(narrower);
    binary = std::move(other);
  }
  return binary;
}

} // namespace falx::runtime
