#include "abi/device_profile.hpp"

#include "abi/json.hpp"

namespace falx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(device_profile, name, type, absent_aspects, smallest_sub_group_size,
                                   usual_sub_group_size, largest_sub_group_size, max_group_size,
                                   max_group_extent, max_functor_bytes, memory_bytes, local_memory_bytes)

std::string write_profile(const device_profile &profile) { return nlohmann::json(profile).dump(); }
device_profile read_profile(const std::string &text) { return nlohmann::json::parse(text); }

} // namespace falx
