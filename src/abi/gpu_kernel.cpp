#include "abi/gpu_kernel.hpp"

#include <nlohmann/json.hpp>

namespace falx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(launch_traits, groups_per_block, packed_groups, starts_early,
                                                variable_bytes, suits_any_groups, block_threads,
                                                meets_at_barriers, few_blocks)

constexpr std::string_view comment_start = "// falx: ";

std::string write_traits(const launch_traits &traits) {
  return std::string(comment_start) + nlohmann::json(traits).dump() + '\n';
}

launch_traits read_traits(std::string_view assembly) {
  if (!assembly.starts_with(comment_start)) return {};
  assembly.remove_prefix(comment_start.size());
  return nlohmann::json::parse(assembly.substr(0, assembly.find('\n')));
}

launch_traits read_final_traits(std::string_view cubin) {
  return read_traits(cubin.substr(std::min(cubin.rfind(comment_start), cubin.size())));
}

} // namespace falx
