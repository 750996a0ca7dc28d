#include "backends/opencl/opencl_backend.hpp"

#include "backends/opencl/icd_files.hpp"
#include "backends/opencl/properties.hpp"
#include "backends/vendor_driver.hpp"
#include "device/error.hpp"

namespace falx::opencl {
namespace {

// `get(capacity, handles, count)` is clGetPlatformIDs or clGetDeviceIDs, which return `none` for an empty
// list.
template <class Handle, class Get> std::vector<Handle> list_handles(const char *call, cl_int none, Get get) {
  cl_uint count = 0;
  cl_int status = get(0, nullptr, &count);
  if (status == none) return {};
  std::vector<Handle> handles(status == CL_SUCCESS ? count : 0);
  if (!handles.empty()) status = get(count, handles.data(), nullptr);
  if (status != CL_SUCCESS) fail(error_kind::runtime, call, " failed with ", error_name(status));
  return handles;
}

device_type type_of(cl_device_type bits) {
  if (bits & CL_DEVICE_TYPE_CPU) return device_type::cpu;
  return bits & CL_DEVICE_TYPE_GPU ? device_type::gpu : device_type::accelerator;
}

bool takes_spirv(const subject &device) {
  return device(CL_DEVICE_IL_VERSION).text().find("SPIR-V") != std::string::npos;
}

route describe(const subject &device) {
  const auto count = [&](cl_uint query) { return static_cast<uint32_t>(device(query).number()); };
  const bool amd = has_extension(device, "cl_amd_device_attribute_query");
  const auto id =
      has_extension(device, "cl_khr_device_uuid") ? device(CL_DEVICE_UUID_KHR).as<uuid>() : std::nullopt;
  route result;
  result.facts = {
      .backend = backend_kind::opencl,
      .type = type_of(device(CL_DEVICE_TYPE).number()),
      .name = device(CL_DEVICE_NAME).text(),
      .board_name = amd ? device(CL_DEVICE_BOARD_NAME_AMD).text() : "",
      .vendor = device(CL_DEVICE_VENDOR).text(),
      .vendor_id = count(CL_DEVICE_VENDOR_ID),
      .version = device(CL_DEVICE_VERSION).text(),
      .driver_version = device(CL_DRIVER_VERSION).text(),
      .id = unless_placeholder(id.value_or(uuid{})),
      .pci = pci_address_of(device),
      .compute_units = count(CL_DEVICE_MAX_COMPUTE_UNITS),
      .megahertz = count(CL_DEVICE_MAX_CLOCK_FREQUENCY),
      .max_group_size = device(CL_DEVICE_MAX_WORK_GROUP_SIZE).number(),
      .memory_bytes = device(CL_DEVICE_GLOBAL_MEM_SIZE).number(),
      .local_memory_bytes = device(CL_DEVICE_LOCAL_MEM_SIZE).number(),
      .cache_bytes = device(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE).number(),
      .cache_line_bytes = count(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE),
      .timer_resolution_ns = device(CL_DEVICE_PROFILING_TIMER_RESOLUTION).number(),
      .error_correction = count(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0,
  };
  result.facts.max_group_extent = device(CL_DEVICE_MAX_WORK_ITEM_SIZES)
                                      .as<std::array<uint64_t, 3>>()
                                      .value_or(result.facts.max_group_extent);
  result.unusable_reason = takes_spirv(device) ? "this version of Falx cannot run kernels through OpenCL"
                                               : "its driver takes no SPIR-V";
  result.properties = [device] { return device_properties(device); };
  if (amd) result.free_memory = [device] { return free_memory_of(device); };
  return result;
}

} // namespace

void discover(survey &result) {
  const os::shared_library loader = open_vendor_library(
      {"libOpenCL.so.1"},
      "To see OpenCL devices, install an ICD loader (Debian: ocl-icd-libopencl1) and the device's driver.");
  auto *get_devices = loader.get<decltype(clGetDeviceIDs)>("clGetDeviceIDs");
  const auto platforms =
      list_handles<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR,
                                   loader.get<decltype(clGetPlatformIDs)>("clGetPlatformIDs"));
  check_icd_files(result);
  if (platforms.empty())
    result.findings.push_back(
        {finding::weight::note, "the OpenCL loader finds no driver", "Install your device's OpenCL driver."});

  for (cl_platform_id handle : platforms) {
    const subject asked = make_subject(loader.get<decltype(clGetPlatformInfo)>("clGetPlatformInfo"), handle);
    surveyed_platform &platform = result.platforms.emplace_back(surveyed_platform{
        {asked(CL_PLATFORM_NAME).text(), asked(CL_PLATFORM_VENDOR).text(), asked(CL_PLATFORM_VERSION).text()},
        asked(CL_PLATFORM_ICD_SUFFIX_KHR).text(),
        [asked] { return platform_properties(asked); }});
    const auto add_finding = [&](finding::weight severity, const std::string &what, const char *fix) {
      result.findings.push_back({severity, concat("platform '", platform.facts.name, "': ", what), fix});
    };
    try {
      const auto get_all = [&](auto... arguments) {
        return get_devices(handle, CL_DEVICE_TYPE_ALL, arguments...);
      };
      for (cl_device_id id : list_handles<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, get_all)) {
        const subject device = make_subject(loader.get<decltype(clGetDeviceInfo)>("clGetDeviceInfo"), id);
        platform.routes.push_back(describe(device));
        if (platform.routes.size() == 1 && !takes_spirv(device))
          add_finding(finding::weight::note, "its driver takes no SPIR-V, the form of OpenCL kernels in SYCL",
                      "Use the device through another back end, or install a driver that has SPIR-V.");
      }
      if (platform.routes.empty())
        add_finding(finding::weight::note, "it has no devices",
                    "If it should, check that you may use /dev/dri/renderD* and /dev/kfd.");
    } catch (const error &problem) {
      add_finding(finding::weight::fault, problem.cause(), "Reinstall or update that driver.");
    }
  }
}

} // namespace falx::opencl
