#include "abi/call_targets.hpp"

#include "abi/json.hpp"

namespace falx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(call_target, name, is_local, is_defined, has_address,
                                                is_table, signature, uses_doubles, needs, points, words)

void call_needs::add(const call_needs &more) {
  targets.insert(more.targets.begin(), more.targets.end());
  lookups.insert(more.lookups.begin(), more.lookups.end());
  constants.insert(more.constants.begin(), more.constants.end());
}

std::string write_call_targets(const std::vector<call_target> &targets) {
  return targets.empty() ? "" : encode(targets);
}

std::vector<call_target> read_call_targets(std::string_view bytes) try {
  return bytes.empty() ? std::vector<call_target>() : decode(bytes).get<std::vector<call_target>>();
} catch (const nlohmann::json::exception &error) {
  throw damaged_image(error.what());
}

} // namespace falx
