#include "runtime/discovery/device_patterns.hpp"

#include "device/error.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

std::vector<std::string> terms_of(const char *origin, std::string_view value, char separator) {
  check_length(origin, value);
  std::vector<std::string> terms = split(value, separator);
  std::erase(terms, "");
  return terms;
}

void parse_oneapi_term(const char *origin, const std::string &term, std::vector<device_pattern> &patterns) {
  const auto refuse = [&](const std::string &part, const char *what) {
    fail(error_kind::invalid, origin, ": '", part, "' in '", term, "' is not ", what,
         ". Write [!]BACKEND:DEVICE,...;... with a back end from *, ", backend_words, " and devices from *, ",
         type_words, ", a number, or a sub-device such as 0.1 or 0.*.");
  };
  device_pattern base;
  base.discards = term.starts_with('!');
  std::vector<std::string> parts = split(term.substr(base.discards ? 1 : 0), ':');
  if (parts.size() == 1 && parse_backend(parts[0])) parts.emplace_back("*");
  if (parts.size() == 1) parts.insert(parts.begin(), "*");
  base.backend = parse_backend(parts[0]);
  if (!base.backend && parts[0] != "*") refuse(parts[0], "a back end");
  if (parts.size() > 3) refuse(parts[3], "expected");
  if (parts.size() == 3) { // "cuda:gpu:0", as old listings print it
    base.type = parse_type(parts[1]);
    if (!base.type && parts[1] != "*") refuse(parts[1], "a device type");
  }

  for (const std::string &word : split(parts.back(), ',')) {
    const std::vector<std::string> steps = split(word, '.');
    device_pattern pattern = base;
    pattern.index = parse_index(steps[0]);
    if (const auto type = parse_type(steps[0]); type && parts.size() == 2)
      pattern.type = type;
    else if (!pattern.index && steps[0] != "*")
      refuse(word, "a device");
    for (size_t level = 1; level < steps.size(); ++level) {
      pattern.path.push_back(parse_index(steps[level]));
      if (level > 2 || (!pattern.path.back() && steps[level] != "*")) refuse(word, "a sub-device");
    }
    patterns.push_back(std::move(pattern));
  }
}

device_pattern parse_filter_term(const char *origin, const std::string &term) {
  device_pattern pattern;
  const std::vector<std::string> parts = split(term, ':');
  for (const std::string &part : parts) {
    const auto fill = [](auto &slot, const auto &parsed) { return parsed && !slot && (slot = parsed); };
    const bool is_left_out = part.empty() && std::ranges::count(parts, "") < std::ssize(parts);
    if (parts.size() > 3 || !(is_left_out || part == "*" || fill(pattern.backend, parse_backend(part)) ||
                              fill(pattern.type, parse_type(part)) || fill(pattern.index, parse_index(part))))
      fail(error_kind::invalid, origin, ": '", part, "' in '", term,
           "' is not expected. Write BACKEND:TYPE:NUMBER,... with at most one of each: a back end from *, ",
           backend_words, " and a type from *, ", type_words, ".");
  }
  return pattern;
}

} // namespace

std::vector<device_pattern> parse_oneapi_selector(const char *origin, std::string_view value) {
  std::vector<device_pattern> patterns;
  for (const std::string &term : terms_of(origin, value, ';')) parse_oneapi_term(origin, term, patterns);
  if (!patterns.empty() && std::ranges::all_of(patterns, &device_pattern::discards))
    patterns.emplace(patterns.begin());
  return patterns;
}

std::vector<device_pattern> parse_device_filter(const char *origin, std::string_view value) {
  std::vector<device_pattern> patterns;
  for (const std::string &group : terms_of(origin, value, ';'))
    for (const std::string &term : terms_of(origin, group, ','))
      patterns.push_back(parse_filter_term(origin, term));
  return patterns;
}

std::vector<device_pattern> parse_visibility_mask(const char *origin, std::string_view value) {
  std::vector<device_pattern> patterns;
  for (const std::string &group : terms_of(origin, value, ';'))
    for (const std::string &word : terms_of(origin, group, ',')) {
      const std::optional<backend_word> backend = parse_backend(word);
      if (!backend)
        fail(error_kind::invalid, origin, ": '", word,
             "' is not a back end. Write a list such as omp;cuda from omp, cuda, hip, ocl and ze.");
      patterns.push_back({.backend = backend});
    }
  if (!patterns.empty()) patterns.push_back({.backend = backend_word{backend_kind::native_cpu}});
  return patterns;
}

} // namespace falx::runtime
