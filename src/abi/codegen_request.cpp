#include "abi/codegen_request.hpp"

#include "abi/fusion_plan.hpp"
#include "abi/json.hpp"

#include <cctype>
#include <cstring>
#include <utility>

namespace falx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(target_description, family, architecture, fingerprint, multiprocessors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(known_word, offset, value, kind, bytes)

using nlohmann::json;

namespace {

std::optional<std::array<uint64_t, 3>> known_extents(std::span<const known_word> known, uint64_t offset) {
  std::array<uint64_t, 3> extents{};
  for (size_t dimension = 0; dimension < extents.size(); ++dimension) {
    const auto value = known_value(known, offset + dimension * sizeof(uint64_t));
    if (!value) return std::nullopt;
    extents[dimension] = *value;
  }
  return extents;
}

// The kernel's, and then those of each fused part.
std::vector<stored_module> all_modules(const codegen_request &request) {
  std::vector<stored_module> modules = request.modules;
  if (request.fusion)
    for (const fused_part &part : request.fusion->parts)
      modules.insert(modules.end(), part.modules.begin(), part.modules.end());
  return modules;
}

} // namespace

argument_layout promoted_layout(argument_layout layout, const promotion_plan &plan) {
  layout.size = plan.block_bytes();
  layout.alignment = std::max(layout.alignment, promotion_alignment);
  return layout;
}

argument_layout layout_for(const kernel_description &kernel, std::span<const image *const> images) {
  argument_layout layout;
  append_arguments(layout, sizeof(launch_block), alignof(launch_block));
  append_arguments(layout, kernel.functor_size, kernel.functor_alignment);

  std::map<uint64_t, constant_description> constants;
  for (const image *each : images)
    for (const uint32_t index : each == images.front() ? kernel.constants : each->constants_of_exports)
      constants[each->constants.at(index).key] = each->constants[index];
  for (const auto &[key, constant] : constants)
    layout.constants.push_back({key, append_arguments(layout, constant.size, constant.alignment)});
  return layout;
}

std::optional<uint64_t> known_value(std::span<const known_word> known, uint64_t offset, fact_kind kind) {
  for (const known_word &word : known)
    if (word.offset == offset && word.kind == kind) return word.value;
  return std::nullopt;
}

std::optional<std::array<uint64_t, 3>> known_group_size(std::span<const known_word> known) {
  return known_extents(known, offsetof(launch_block, group_size));
}

std::optional<std::array<uint64_t, 3>> known_group_count(std::span<const known_word> known) {
  return known_extents(known, offsetof(launch_block, group_count));
}

std::optional<std::array<uint64_t, 3>> known_global_size(std::span<const known_word> known) {
  return known_extents(known, offsetof(launch_block, global_size));
}

std::string entry_symbol(const kernel_description &kernel) {
  constexpr size_t longest = 96;
  std::string symbol = "falx_";
  for (const unsigned char letter : std::string_view(kernel.name).substr(0, longest)) {
    if (letter < 128 && std::isalnum(letter))
      symbol += static_cast<char>(letter);
    else if (symbol.back() != '_')
      symbol += '_';
  }
  return symbol;
}

std::string identify_request(const codegen_request &request) {
  json modules = json::array();
  for (const stored_module &each : all_modules(request))
    modules.push_back({each.content_hash, each.bitcode.size()});
  return encode({{"target", request.target},
                 {"kernel", write_description(request.kernel)},
                 {"arguments", request.arguments},
                 {"known", request.known},
                 {"limit_registers", request.limit_registers},
                 {"vectorise", request.vectorise},
                 {"check", request.check},
                 {"imports", request.imports},
                 {"architecture_number", request.architecture_number},
                 {"promotion", to_binary(write_plan(request.promotion))},
                 {"tier", request.wanted_tier},
                 {"wants_plan", request.wants_plan},
                 {"wants_summary", request.wants_summary},
                 {"stack_bytes", request.stack_bytes},
                 {"fusion", to_binary(request.fusion ? write_fusion_plan(*request.fusion) : "")},
                 {"modules", std::move(modules)}});
}

// The size of the CBOR, the CBOR, and the new modules. Those are raw, as the parser takes a byte at a time.
std::string write_request(const codegen_request &request, std::set<std::string_view> &sent) {
  const std::string head = identify_request(request);
  const uint64_t size = head.size();
  std::string bytes = std::string(reinterpret_cast<const char *>(&size), sizeof size) + head;
  for (const stored_module &each : all_modules(request))
    if (sent.insert(each.content_hash).second) bytes += each.bitcode;
  return bytes;
}

codegen_request read_request(std::string_view bytes, std::map<std::string, std::string> &received) {
  const auto take = [&](size_t count) { return std::exchange(bytes, bytes.substr(count)).substr(0, count); };
  uint64_t size = 0;
  std::memcpy(&size, take(sizeof size).data(), sizeof size);
  const json message = decode(take(size));
  codegen_request request{message.at("target"),
                          read_description(message.at("kernel").get<std::string>()),
                          message.at("arguments"),
                          message.at("known"),
                          {},
                          message.at("limit_registers"),
                          message.at("vectorise"),
                          message.at("check"),
                          message.at("imports"),
                          message.at("architecture_number"),
                          read_plan(from_binary(message.at("promotion"))),
                          message.at("tier"),
                          message.at("wants_plan"),
                          message.at("wants_summary")};
  request.stack_bytes = message.at("stack_bytes");
  for (const json &each : message.at("modules")) {
    const auto [module, is_new] = received.try_emplace(each.at(0));
    if (is_new) module->second = take(each.at(1));
    request.modules.push_back({module->second, module->first});
  }
  if (const std::string plan = from_binary(message.at("fusion")); !plan.empty())
    request.fusion = std::make_shared<fusion_plan>(read_fusion_plan(plan, request.modules));
  return request;
}

std::string write_variants(const std::vector<std::vector<known_word>> &variants) { return encode(variants); }

std::vector<std::vector<known_word>> read_variants(std::string_view bytes) try {
  return decode(bytes);
} catch (const json::exception &) {
  return {};
}

std::string write_reply(const codegen_reply &reply) {
  return encode({{"code", to_binary(reply.code)}, {"error", reply.error}});
}

codegen_reply read_reply(std::string_view bytes) try {
  const json message = decode(bytes);
  return {from_binary(message.at("code")), message.at("error")};
} catch (const json::exception &problem) {
  return {{},
          std::string("the code generator's reply is damaged (") + problem.what() +
              "). This is a fault in Falx."};
}

} // namespace falx
