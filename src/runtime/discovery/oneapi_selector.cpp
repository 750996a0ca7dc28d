#include "runtime/discovery/oneapi_selector.hpp"

#include "device/error.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

void parse_term(const std::string &term, std::vector<device_pattern> &patterns) {
  const auto refuse = [&](const std::string &part, const char *what) {
    fail(error_kind::invalid, "ONEAPI_DEVICE_SELECTOR: '", part, "' in '", term, "' is not ", what,
         ". A term is [!]BACKEND:DEVICE,... with a back end from *, ", backend_words, " and devices from *, ",
         type_words, " or a number.");
  };
  device_pattern base;
  base.discards = term.starts_with('!');
  std::vector<std::string> parts = split(term.substr(base.discards ? 1 : 0), ':');
  if (parts.size() == 1) {
    if (parse_backend(parts[0]))
      parts.emplace_back("*");
    else
      parts.insert(parts.begin(), "*");
  }
  base.backend = parse_backend(parts[0]);
  if (!base.backend && parts[0] != "*") refuse(parts[0], "a back end");
  if (parts.size() > 3) refuse(parts[3], "expected");
  if (parts.size() == 3) { // "cuda:gpu:0", as old listings print it
    base.type = parse_type(parts[1]);
    if (!base.type && parts[1] != "*") refuse(parts[1], "a device type");
  }
  for (const std::string &word : split(parts.back(), ',')) {
    device_pattern pattern = base;
    pattern.index = parse_index(word);
    if (const auto type = parse_type(word); type && parts.size() == 2)
      pattern.type = type;
    else if (!pattern.index && word != "*")
      refuse(word, "a device");
    patterns.push_back(pattern);
  }
}

} // namespace

std::vector<device_pattern> parse_oneapi_selector(std::string_view value) {
  std::vector<device_pattern> patterns;
  for (const std::string &term : split(value, ';'))
    if (!term.empty()) parse_term(term, patterns);
  if (std::ranges::all_of(patterns, &device_pattern::discards)) patterns.emplace(patterns.begin());
  return patterns;
}

} // namespace falx::runtime
