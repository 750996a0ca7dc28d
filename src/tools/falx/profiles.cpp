#include "tools/falx/profiles.hpp"

#include "abi/cpu_kernel.hpp"
#include "device/error.hpp"
#include "os/file.hpp"
#include "runtime/discovery/selector_text.hpp"
#include "tools/falx/probe.hpp"

#include <sycl/aspect.hpp>

#include <algorithm>
#include <bit>

namespace falx::tools {
namespace {

aspect_set bit(sycl::aspect which) { return aspect_set().set(static_cast<size_t>(which)); }

// A checked kernel may not use plain host memory, whatever the device.
const aspect_set always_absent = bit(sycl::aspect::usm_system_allocations);
const aspect_set absent_on_gpus = always_absent | bit(sycl::aspect::usm_atomic_host_allocations);
constexpr auto gpu = static_cast<uint8_t>(device_type::gpu);
constexpr uint64_t gibibyte = uint64_t{1} << 30;

std::vector<std::pair<std::string, device_profile>> built_in_profiles() {
  return {{"h100",
           {"NVIDIA H100",
            gpu,
            absent_on_gpus,
            32,
            32,
            32,
            1024,
            {1024, 1024, 64},
            32612,
            79 * gibibyte,
            232448}},
          {"gfx1030",
           {"AMD gfx1030",
            gpu,
            absent_on_gpus,
            32,
            32,
            32,
            1024,
            {1024, 1024, 1024},
            3840,
            16 * gibibyte,
            65536}},
          {"intel-igpu",
           {"Intel integrated graphics",
            gpu,
            absent_on_gpus | bit(sycl::aspect::fp64) | bit(sycl::aspect::usm_atomic_shared_allocations),
            8,
            16,
            32,
            512,
            {512, 512, 512},
            2048,
            4 * gibibyte,
            65536}}};
}

device_profile profile_of(const json &saved) {
  const auto type = runtime::parse_type(saved.at("device_type").get<std::string>());
  device_profile profile{saved.at("name"), static_cast<uint8_t>(type.value_or(device_type::accelerator)),
                         always_absent};
  const std::vector<std::string> aspects = saved.at("aspects");
#define FALX_ABSENT(name)                                                                                    \
  if (std::ranges::count(aspects, #name) == 0) profile.absent_aspects |= bit(sycl::aspect::name);
  FALX_ASPECTS(FALX_ABSENT)
  profile.absent_aspects &=
      ~(bit(sycl::aspect::cpu) | bit(sycl::aspect::gpu) | bit(sycl::aspect::accelerator));
  std::vector<uint32_t> sizes;
  for (const std::string size : saved.at("sub_group_sizes"))
    if (const unsigned lanes = runtime::parse_index(size).value_or(0);
        std::has_single_bit(lanes) && lanes >= cpu::smallest_sub_group_size && lanes <= cpu::sub_group_size)
      sizes.push_back(lanes);
  if (sizes.empty())
    throw std::runtime_error("its sub-group sizes are " + saved.at("sub_group_sizes").dump() +
                             ", and the CPU has 4 to 32");
  profile.smallest_sub_group_size = std::ranges::min(sizes);
  profile.usual_sub_group_size = profile.largest_sub_group_size = std::ranges::max(sizes);
  profile.max_group_size = saved.at("max_work_group_size");
  std::istringstream extents(saved.at("max_work_item_sizes").get<std::string>());
  if (!(extents >> profile.max_group_extent[2] >> profile.max_group_extent[1] >> profile.max_group_extent[0]))
    throw std::runtime_error("max_work_item_sizes is not three numbers");
  profile.max_functor_bytes = saved.at("max_parameter_size");
  profile.memory_bytes = saved.at("global_mem_size");
  profile.local_memory_bytes = saved.at("local_mem_size");
  return profile;
}

} // namespace

device_profile parse_saved_profile(std::string_view text) {
  const json document = json::parse(text);
  const json *chosen = nullptr;
  for (const json &platform : document.at("devices"))
    for (const json &each : platform.at("online"))
      if (each.contains("aspects") &&
          (!chosen || (each.at("device_type") == "gpu" && chosen->at("device_type") != "gpu")))
        chosen = &each;
  if (!chosen) throw std::runtime_error("it has no device that Falx could use");
  return profile_of(*chosen);
}

device_profile find_profile(const std::string &like) {
  if (like.empty()) return {.absent_aspects = always_absent};
  std::string name = clean(like);
  std::ranges::replace_if(name, [](char letter) { return letter == '_' || letter == ' '; }, '-');
  for (const auto &[known, profile] : built_in_profiles())
    if (known == name) return profile;

  constexpr uintmax_t largest_file = 16 << 20;
  std::error_code missing;
  const uintmax_t bytes = std::filesystem::file_size(like, missing);
  if (missing)
    fail(error_kind::invalid, "--like: '", like, "' is neither a file nor one of ",
         join(built_in_profiles(), ", ", [](const auto &each) { return each.first; }), '.');
  try {
    if (bytes > largest_file) throw std::runtime_error("it is larger than 16 MiB");
    return parse_saved_profile(os::read_file(like).value_or(""));
  } catch (const std::exception &problem) {
    fail(error_kind::invalid, "--like: '", like,
         "' is not usable as the output of 'falx info --json': ", problem.what());
  }
}

} // namespace falx::tools
