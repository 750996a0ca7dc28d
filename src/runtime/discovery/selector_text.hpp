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

inline constexpr char backend_words[] = "cuda, hip, opencl, native_cpu, level_zero";
inline constexpr char type_words[] = "cpu, gpu, fpga, acc";

std::optional<backend_kind> parse_backend(std::string_view word);
std::optional<device_type> parse_type(std::string_view word);
std::optional<unsigned> parse_index(std::string_view word);

} // namespace falx::runtime
