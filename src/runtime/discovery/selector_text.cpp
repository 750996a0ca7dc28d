#include "runtime/discovery/selector_text.hpp"

#include "backends/backends.hpp"
#include "device/error.hpp"

#include <algorithm>
#include <charconv>

namespace falx::runtime {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.size(), text.find(separator, start));
    pieces.push_back(clean(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

void check_length(const char *origin, std::string_view value) {
  constexpr size_t longest = 4096;
  if (value.size() > longest)
    fail(error_kind::invalid, origin, ": the value has ", value.size(), " characters, and the limit is ",
         longest, ".");
}

std::optional<backend_kind> parse_backend(std::string_view word) {
  constexpr std::string_view old_prefix = "ext_oneapi_";
  if (word.starts_with(old_prefix)) word.remove_prefix(old_prefix.size());
  constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"host", "native_cpu"}, {"omp", "native_cpu"}, {"ocl", "opencl"}, {"ze", "level_zero"}};
  for (const auto &[alias, name] : aliases)
    if (word == alias) word = name;
  for (const backend_kind each : all_backends)
    if (word == name_of(each)) return each;
  return std::nullopt;
}

std::optional<device_type> parse_type(std::string_view word) {
  if (word == "cpu") return device_type::cpu;
  if (word == "gpu") return device_type::gpu;
  if (word == "fpga" || word == "acc" || word == "accelerator") return device_type::accelerator;
  return std::nullopt;
}

std::optional<unsigned> parse_index(std::string_view word) {
  unsigned index = 0;
  const auto [end, problem] = std::from_chars(word.begin(), word.end(), index);
  return problem == std::errc() && end == word.end() ? std::optional(index) : std::nullopt;
}

} // namespace falx::runtime
