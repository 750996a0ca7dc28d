// The words that the selector grammars share.
#pragma once

#include "device/facts.hpp"
#include "device/switches.hpp"

#include <optional>
#include <vector>

namespace falx::runtime {

// The cleaned pieces, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

// Refuses a value of more than 4096 characters.
void check_length(const char *origin, std::string_view value);

// A back end as a selector names it. Level Zero is valid, and matches no device.
struct backend_word {
  std::optional<backend_kind> kind;

  bool operator==(const backend_word &) const = default;
};

inline constexpr char backend_words[] = "cuda, hip, opencl, native_cpu, level_zero";
inline constexpr char type_words[] = "cpu, gpu, fpga, acc";

std::optional<backend_word> parse_backend(std::string_view word);
std::optional<device_type> parse_type(std::string_view word);
std::optional<unsigned> parse_index(std::string_view word);

} // namespace falx::runtime
