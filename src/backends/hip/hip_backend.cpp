#include "backends/hip/hip_backend.hpp"

#include "backends/vendor_driver.hpp"
#include "device/error.hpp"

namespace falx::hip {
namespace {

// From hip_runtime_api.h. ROCm has kept these values since version 4.5.
constexpr int error_no_device = 100;
constexpr int error_invalid_device = 101;
enum class attribute : int {
  clock_rate = 5,
  l2_cache_size = 19,
  capability_major = 23,
  max_threads_per_block = 56,
  capability_minor = 61,
  multiprocessor_count = 63,
  max_shared_memory_per_block = 74,
  warp_size = 87,
};

struct runtime_library {
  template <class... Arguments> int status_of(const char *function, Arguments... arguments) const {
    return library.get<int(Arguments...)>(function)(arguments...);
  }

  void check(const char *function, int status) const {
    if (status != 0)
      fail(error_kind::runtime, function, " failed with ",
           library.get<const char *(int)>("hipGetErrorName")(status));
  }

  template <class... Arguments> void call(const char *function, Arguments... arguments) const {
    check(function, status_of(function, arguments...));
  }

  os::shared_library library;
};

std::vector<property> properties_of(const device_facts &facts, bool rdna) {
  return {{"HIP_DEVICE_MULTIPROCESSOR_COUNT", uint64_t{facts.compute_units},
           rdna ? rdna_note(facts.compute_units) : ""},
          {"HIP_DEVICE_COMPUTE_CAPABILITY", facts.version},
          {"HIP_DEVICE_CLOCK_RATE", uint64_t{facts.megahertz}, "MHz"},
          {"HIP_DEVICE_WARP_SIZE", uint64_t{facts.sub_group_size}},
          {"HIP_DEVICE_MAX_THREADS_PER_BLOCK", facts.max_group_size},
          {"HIP_DEVICE_TOTAL_MEMORY", property::bytes{facts.memory_bytes}},
          {"HIP_DEVICE_MAX_SHARED_MEMORY_PER_BLOCK", property::bytes{facts.local_memory_bytes}},
          {"HIP_DEVICE_L2_CACHE_SIZE", property::bytes{facts.cache_bytes}}};
}

route describe(const runtime_library &hip, int device, const std::string &version) {
  const auto value_of = [&](attribute which) {
    int value = 0;
    hip.call("hipDeviceGetAttribute", &value, which, device);
    return static_cast<uint32_t>(value);
  };
  char name[256] = "";
  char address[32] = "";
  uuid id{};
  size_t memory_bytes = 0;
  hip.call("hipDeviceGetName", &name[0], static_cast<int>(sizeof name), device);
  hip.call("hipDeviceGetPCIBusId", &address[0], static_cast<int>(sizeof address), device);
  hip.call("hipDeviceGetUuid", &id, device);
  hip.call("hipDeviceTotalMem", &memory_bytes, device);

  route result;
  result.facts = {
      .backend = backend_kind::hip,
      .type = device_type::gpu,
      .name = name,
      .vendor = "Advanced Micro Devices, Inc.",
      .vendor_id = 0x1002,
      .version = concat(value_of(attribute::capability_major), '.', value_of(attribute::capability_minor)),
      .driver_version = version,
      .id = unless_placeholder(id),
      .pci = parse_pci_address(address),
      .compute_units = value_of(attribute::multiprocessor_count),
      .megahertz = value_of(attribute::clock_rate) / 1000,
      .sub_group_size = value_of(attribute::warp_size),
      .max_group_size = value_of(attribute::max_threads_per_block),
      .memory_bytes = memory_bytes,
      .local_memory_bytes = value_of(attribute::max_shared_memory_per_block),
      .cache_bytes = value_of(attribute::l2_cache_size),
  };
  result.facts.max_group_extent.fill(result.facts.max_group_size);
  result.unusable_reason = "this version of Falx cannot run kernels through HIP";
  result.properties = [properties =
                           properties_of(result.facts, is_rdna(value_of(attribute::capability_major)))] {
    return properties;
  };
  result.free_memory = [hip, device] {
    size_t free = 0;
    size_t total = 0;
    hip.call("hipSetDevice", device);
    hip.call("hipMemGetInfo", &free, &total);
    return free;
  };
  return result;
}

} // namespace

void discover(survey &result) {
  const runtime_library hip{
      open_vendor_library({"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"},
                          "If this machine has an AMD GPU, install ROCm's HIP runtime.")};
  check_device_file(result, "/dev/kfd");
  note_visibility_variables(result, {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"});
  int count = 0;
  const int status = hip.status_of("hipGetDeviceCount", &count);
  if (status == error_no_device || status == error_invalid_device)
    throw survey_stop({finding::weight::note, "the HIP runtime finds no GPU"});
  hip.check("hipGetDeviceCount", status);

  int number = 0;
  hip.call("hipRuntimeGetVersion", &number);
  const std::string version = concat("HIP ", number / 10'000'000, '.', number / 100'000 % 100);
  surveyed_platform platform{{"AMD HIP BACKEND", "AMD Corporation", version}, "HIP"};
  for (int device = 0; device < count; ++device) platform.routes.push_back(describe(hip, device, version));
  result.platforms.push_back(std::move(platform));
}

} // namespace falx::hip
