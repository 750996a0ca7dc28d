// What the CBOR formats share.
#pragma once

#include "abi/codegen_request.hpp"

#include <nlohmann/json.hpp>

// A list of numbers. Images of version 1 have a mask of 64 bits.
template <> struct nlohmann::adl_serializer<falx::aspect_set> {
  static void to_json(json &stored, const falx::aspect_set &aspects);
  static void from_json(const json &stored, falx::aspect_set &aspects);
};

namespace falx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(functor_field, offset, bytes, is_pointer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(placed_constant, key, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(lookup, kind, signature, class_key, offset, other_key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(cast_result, from, to, point, distance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(call_needs, targets, lookups, constants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(address_point, offset, class_key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(table_word, number, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(linked_target, function, callees, addresses, offset,
                                                uses_doubles, points, words, casts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(address_distance, offset, anchor, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(argument_layout, size, alignment, constants, targets,
                                                distances)

inline nlohmann::json to_binary(const std::string &bytes) {
  return nlohmann::json::binary({bytes.begin(), bytes.end()});
}
inline std::string from_binary(const nlohmann::json &value) {
  return {value.get_binary().begin(), value.get_binary().end()};
}

inline std::string encode(const nlohmann::json &message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  return bytes;
}

// Throws a nlohmann::json::exception for other bytes, for floating-point numbers, which no format has, and
// for nesting that would exhaust the stack.
nlohmann::json decode(std::string_view bytes);

} // namespace falx
