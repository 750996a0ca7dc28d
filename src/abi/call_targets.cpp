#include "abi/call_targets.hpp"

#include "abi/json.hpp"

namespace falx {

// As a list, which spares the names of the keys.
static void to_json(nlohmann::json &stored, const base_class &each) {
  stored = std::tuple(each.key, each.owner, each.offset, each.is_virtual, each.is_public, each.is_elsewhere);
}

static void from_json(const nlohmann::json &stored, base_class &each) {
  each = {stored.at(0), stored.at(1), stored.at(2), stored.at(3), stored.at(4), stored.at(5)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(call_target, name, is_local, is_defined, has_address,
                                                is_table, signature, uses_doubles, needs, points, words,
                                                classes)

void call_needs::add(const call_needs &more) {
  targets.insert(more.targets.begin(), more.targets.end());
  lookups.insert(more.lookups.begin(), more.lookups.end());
  constants.insert(more.constants.begin(), more.constants.end());
}

std::string write_call_targets(const std::vector<call_target> &targets) {
  nlohmann::json list = targets;
  // Most keys have their defaults, and every file with a polymorphic class stores such a list.
  const nlohmann::json usual = call_target();
  for (nlohmann::json &each : list)
    for (const auto &[key, value] : usual.items())
      if (each[key] == value) each.erase(key);
  return encode(list);
}

std::vector<call_target> read_call_targets(std::string_view bytes) try {
  return bytes.empty() ? std::vector<call_target>() : decode(bytes).get<std::vector<call_target>>();
} catch (const nlohmann::json::exception &error) {
  throw damaged_image(error.what());
}

} // namespace falx
