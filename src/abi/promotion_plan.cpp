#include "abi/promotion_plan.hpp"

#include "abi/json.hpp"

namespace falx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(promotion_plan, pointer, first, bytes, copy, fields, written, may_wait)

std::string write_plan(const std::optional<promotion_plan> &plan) {
  return encode(plan ? nlohmann::json(*plan) : nlohmann::json());
}

std::optional<promotion_plan> read_plan(std::string_view bytes) try {
  const nlohmann::json stored = decode(bytes);
  return stored.is_null() ? std::nullopt : std::optional(stored.get<promotion_plan>());
} catch (const nlohmann::json::exception &) {
  return std::nullopt;
}

} // namespace falx
