#include "tools/listing/sycl_properties.hpp"

#include "api/device.hpp"

#include <sycl/ext/device_info.hpp>
#include <sycl/kernel_id.hpp>

namespace falx::tools {
namespace {

using value = decltype(property::value);
namespace info = sycl::info;

#define FALX_NAME(name) #name,
#define FALX_SPELL(type, table)                                                                              \
  std::string word(type enumerator) { return std::array{table(FALX_NAME)}[static_cast<size_t>(enumerator)]; }
FALX_SPELL(sycl::aspect, FALX_ASPECTS)
FALX_SPELL(sycl::memory_order, FALX_MEMORY_ORDERS)
FALX_SPELL(sycl::memory_scope, FALX_MEMORY_SCOPES)
FALX_SPELL(info::device_type, FALX_DEVICE_TYPES)
FALX_SPELL(info::partition_property, FALX_PARTITION_PROPERTIES)
FALX_SPELL(info::partition_affinity_domain, FALX_AFFINITY_DOMAINS)
FALX_SPELL(info::local_mem_type, FALX_LOCAL_MEMORY_TYPES)
FALX_SPELL(info::global_mem_cache_type, FALX_CACHE_TYPES)
FALX_SPELL(info::fp_config, FALX_FP_CONFIGS)
FALX_SPELL(info::execution_capability, FALX_EXECUTION_CAPABILITIES)

std::string word(const std::string &text) { return text; }
std::string word(const sycl::kernel_id &kernel) { return kernel.get_name(); }
std::string word(size_t number) { return std::to_string(number); }
std::string word(const uuid &id) { return spell(id); }
std::string word(const sycl::device &parent) { return device_behind(parent).label(); }
std::string word(const sycl::range<3> &sizes) { return concat(sizes[0], ' ', sizes[1], ' ', sizes[2]); }

template <class T> value to_value(const T &given) {
  if constexpr (std::is_same_v<T, bool>)
    return given;
  else if constexpr (std::is_integral_v<T>)
    return uint64_t{given};
  else
    return word(given);
}

template <class T> value to_value(const std::vector<T> &given) {
  property::flags set;
  for (const T &each : given) set.names.push_back(word(each));
  return set;
}

void add_unit(property &described) {
  const std::string &name = described.name;
  const auto *number = std::get_if<uint64_t>(&described.value);
  if (!number) return;
  if (name.ends_with("mem_size") || name.ends_with("alloc_size") || name.ends_with("cache_size") ||
      name.ends_with("line_size") || name.ends_with("constant_buffer_size") ||
      name.ends_with("parameter_size") || name == "free_memory")
    described.value = property::bytes{*number};
  if (name == "max_clock_frequency") described.note = "MHz";
  if (name == "mem_base_addr_align") described.note = "bits";
  if (name == "profiling_timer_resolution") described.note = "ns";
}

template <class Descriptor> property ask(runtime::device &subject, const char *name) {
  property result{name};
  try {
    // Only the devices that the program sees have a platform handle.
    if constexpr (std::is_same_v<Descriptor, info::device::platform>)
      result.value = subject.facts().platform.name;
    else
      result.value =
          to_value(sycl::detail::internals::make<sycl::device>(sycl::detail::counted(api::handle_of(subject)))
                       .get_info<Descriptor>());
  } catch (const sycl::exception &problem) {
    result.value = property::unavailable{
        problem.code() == sycl::errc::invalid ? "it does not apply" : "the driver does not report it"};
  }
  add_unit(result);
  return result;
}

} // namespace

runtime::device &device_behind(const sycl::device &handle) {
  return api::device_in(sycl::detail::internals::state(handle));
}

std::vector<property> sycl_properties(runtime::device &subject) {
  namespace identity = sycl::ext::falx::info::device;
#define FALX_ASK(name, type) ask<info::device::name>(subject, #name),
  return {FALX_DEVICE_INFO(FALX_ASK)
              ask<info::device::max_work_item_sizes<3>>(subject, "max_work_item_sizes"),
          ask<identity::uuid>(subject, "uuid"), ask<identity::pci_address>(subject, "pci_address"),
          ask<identity::free_memory>(subject, "free_memory")};
}

std::string spell_value(const property &shown, const char *between, const char *yes, const char *no) {
  if (const auto *text = std::get_if<std::string>(&shown.value)) return *text;
  if (const auto *truth = std::get_if<bool>(&shown.value)) return *truth ? yes : no;
  if (const auto *number = std::get_if<uint64_t>(&shown.value)) return std::to_string(*number);
  if (const auto *size = std::get_if<property::bytes>(&shown.value)) return std::to_string(size->count);
  if (const auto *set = std::get_if<property::flags>(&shown.value))
    return join(set->names, between, std::identity());
  return "unavailable (" + std::get<property::unavailable>(shown.value).why + ")";
}

} // namespace falx::tools
