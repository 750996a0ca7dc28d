#include "abi/image.hpp"

#include "abi/hash.hpp"
#include "abi/json.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

namespace falx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(accessor_position, offset, local_dimensions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(capture_position, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(kernel_description, symbol, name, source, functor_size,
                                                functor_alignment, accessors, fields, kind, dimensions,
                                                constants, aspects, group_size, sub_group_size, attributes,
                                                is_left_out, max_group_size, max_group_items, progress,
                                                captures, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(constant_description, key, size, alignment, variable_bytes)

static void to_json(nlohmann::json &stored, const target_code &code) {
  stored = {{"architecture", code.architecture},
            {"bitcode", to_binary(code.bitcode)},
            {"content_hash", code.content_hash},
            {"kernels", code.kernels}};
}

static void from_json(const nlohmann::json &stored, target_code &code) {
  code = {stored.at("architecture"), from_binary(stored.at("bitcode")), stored.at("content_hash"),
          stored.at("kernels")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(image, kernels, exports, imports, constants,
                                                constants_of_exports, content_hash, targets,
                                                call_target_count, salt, calls_of_exports)

namespace {

constexpr std::string_view magic = "FALX";
constexpr size_t image_alignment = 8;

// Followed by the bitcode, the description as CBOR, and zeros up to `image_alignment`.
struct image_header {
  char magic[4];
  uint32_t version;
  uint64_t bitcode_size;
  uint64_t description_size;
};

size_t padded(size_t size) { return (size + image_alignment - 1) / image_alignment * image_alignment; }

[[noreturn]] void damaged(const std::string &why) { throw damaged_image(why); }

// Beyond any device's limits, and small enough that no sum of them overflows.
bool is_sound(uint64_t size, uint64_t alignment) {
  return size <= uint64_t{1} << 40 && alignment <= UINT32_MAX && std::has_single_bit(alignment);
}

bool is_sound(const kernel_description &kernel) {
  const auto is_inside = [&](uint64_t offset, uint64_t bytes) {
    return offset <= kernel.functor_size && bytes <= kernel.functor_size - offset;
  };
  return is_sound(kernel.functor_size, kernel.functor_alignment) &&
         kernel.kind <= launch_kind::hierarchical && kernel.dimensions <= 3 &&
         kernel.group_size.size() <= 3 && kernel.max_group_size.size() <= 3 && kernel.max_group_items > 0 &&
         std::ranges::all_of(kernel.accessors,
                             [&](const accessor_position &each) {
                               return each.local_dimensions <= 3 &&
                                      is_inside(each.offset, sizeof(accessor_slot) +
                                                                 each.local_dimensions * sizeof(uint64_t));
                             }) &&
         std::ranges::all_of(
             kernel.captures,
             [&](const capture_position &each) { return is_inside(each.offset, each.bytes); }) &&
         std::ranges::all_of(kernel.fields, [&](const functor_field &each) {
           return each.bytes <= sizeof(uint64_t) &&
                  is_inside(each.offset, each.is_pointer ? sizeof(void *) : each.bytes);
         });
}

bool is_sound(const image &contents) {
  const auto are_listed = [&](const std::vector<uint32_t> &positions) {
    return positions.empty() || std::ranges::max(positions) < contents.constants.size();
  };
  const auto agrees = [](const kernel_description &own, const kernel_description &common) {
    return own.symbol.empty() || (is_sound(own) && own.functor_size == common.functor_size);
  };
  return are_listed(contents.constants_of_exports) &&
         contents.call_target_count <= contents.call_targets.size() &&
         std::ranges::all_of(contents.targets,
                             [&](const target_code &each) {
                               return std::ranges::equal(each.kernels, contents.kernels, agrees);
                             }) &&
         std::ranges::all_of(
             contents.constants,
             [](const constant_description &each) { return is_sound(each.size, each.alignment); }) &&
         std::ranges::all_of(contents.kernels, [&](const kernel_description &each) {
           return is_sound(each) && are_listed(each.constants);
         });
}

// Of two numbers, the longer is the later.
bool serves(std::string_view own, std::string_view device) {
  return is_nvidia(own) && is_nvidia(device) ? std::pair(own.size(), own) <= std::pair(device.size(), device)
                                             : own == device;
}

template <class Suits>
const target_code *latest_for(const image &home, std::string_view architecture, Suits suits) {
  const target_code *best = nullptr;
  for (const target_code &each : home.targets)
    if (serves(each.architecture, architecture) && suits(each) &&
        (!best || serves(best->architecture, each.architecture)))
      best = &each;
  return best;
}

} // namespace

const target_code *target_code_for(const image &home, size_t kernel, std::string_view architecture) {
  return latest_for(home, architecture,
                    [&](const target_code &each) { return !each.kernels[kernel].symbol.empty(); });
}

std::vector<stored_module> modules_for(std::span<const image *const> images, size_t kernel,
                                       std::string_view architecture) {
  std::vector<stored_module> modules;
  for (const image *each : images) {
    const bool is_home = each == images.front();
    const target_code *own = is_home ? target_code_for(*each, kernel, architecture)
                                     : latest_for(*each, architecture, [](const auto &) { return true; });
    if (own) modules.push_back({own->bitcode, own->content_hash});
    // Another file may define a function in its portable code alone.
    if (!(own && is_home) && !each->bitcode.empty()) modules.push_back({each->bitcode, each->content_hash});
  }
  return modules;
}

std::vector<const image *> images_needed_by(const image &start, std::span<const image *const> all) {
  std::vector<const image *> needed = {&start};
  for (size_t next = 0; next < needed.size(); ++next)
    for (const image *candidate : all)
      if (std::ranges::find_first_of(candidate->exports, needed[next]->imports) != candidate->exports.end() &&
          std::ranges::find(needed, candidate) == needed.end())
        needed.push_back(candidate);
  return needed;
}

std::string write_image(const image &contents) {
  std::string description;
  nlohmann::json keys = contents;
  keys["call_targets"] = to_binary(contents.call_targets);
  nlohmann::json::to_cbor(keys, description);
  image_header header{{}, image_version, contents.bitcode.size(), description.size()};
  std::memcpy(header.magic, magic.data(), magic.size());
  std::string bytes(reinterpret_cast<const char *>(&header), sizeof header);
  bytes.append(contents.bitcode).append(description);
  bytes.resize(padded(bytes.size()));
  return bytes;
}

image read_image(std::string_view &bytes) {
  image_header header{};
  if (bytes.size() < sizeof header || !bytes.starts_with(magic)) damaged("it has no header");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > image_version)
    throw std::runtime_error("the program was built by a newer Falx (kernel image version " +
                             std::to_string(header.version) + "; this one reads up to version " +
                             std::to_string(image_version) + "). Update Falx.");
  const std::string_view body = bytes.substr(sizeof header);
  if (header.bitcode_size > body.size() || header.description_size > body.size() - header.bitcode_size)
    damaged("it is truncated");

  image result;
  try {
    const nlohmann::json keys = decode(body.substr(header.bitcode_size, header.description_size));
    keys.get_to(result);
    result.call_targets = from_binary(keys.value("call_targets", to_binary("")));
  } catch (const nlohmann::json::exception &error) {
    damaged(error.what());
  }
  result.bitcode = body.substr(0, header.bitcode_size);
  const auto is_intact = [](const auto &code) { return code.content_hash == content_hash(code.bitcode); };
  if (!is_intact(result) || !std::ranges::all_of(result.targets, is_intact))
    damaged("its code does not match its checksum");
  if (!is_sound(result)) damaged("its description contradicts itself");
  bytes.remove_prefix(
      std::min(bytes.size(), padded(sizeof header + header.bitcode_size + header.description_size)));
  return result;
}

std::string write_description(const kernel_description &kernel) {
  return nlohmann::json(kernel).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

kernel_description read_description(std::string_view text) { return nlohmann::json::parse(text); }

} // namespace falx
