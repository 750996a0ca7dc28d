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

// Returns the first part that does not belong.
std::optional<std::string> read_filter_term(const std::string &term, device_pattern &pattern) {
  const std::vector<std::string> parts = split(term, ':');
  for (const std::string &part : parts) {
    const auto fill = [](auto &slot, const auto &parsed) { return parsed && !slot && (slot = parsed); };
    const bool is_left_out = part.empty() && std::ranges::count(parts, "") < std::ssize(parts);
    if (parts.size() > 3 || !(is_left_out || part == "*" || fill(pattern.backend, parse_backend(part)) ||
                              fill(pattern.type, parse_type(part)) || fill(pattern.index, parse_index(part))))
      return part;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_in_mask(const char *origin, const std::string &part, const char *what) {
  fail(error_kind::invalid, origin, ": '", part, "' is not ", what,
       ". Write BACKEND[:[PLATFORM.]DEVICE,...];... as in omp;ocl:0, with back ends from omp, cuda, hip, ocl "
       "and "
       "ze. A platform or device is *, a number, or a part of its name.");
}

void parse_masked_device(const char *origin, const std::string &word, device_pattern &pattern) {
  using enum text_condition::field;
  const std::vector<std::string> parts = split(word, '.');
  if (parts.size() > 2 || std::ranges::count(parts, "") > 0 || word.find(':') != std::string::npos)
    refuse_in_mask(origin, word, "a device");
  const auto read = [&](const std::string &part, std::optional<unsigned> &number,
                        text_condition::field name) {
    number = parse_index(part);
    if (!number && part != "*") pattern.texts.push_back({name, part});
  };
  if (parts.size() == 2) read(parts[0], pattern.platform, platform_name);
  // Not every CPU has "CPU" in its name.
  pattern.type = parse_type(parts.back());
  if (!pattern.type) read(parts.back(), parts.size() == 2 ? pattern.position : pattern.index, device_name);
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
      if (const auto part = read_filter_term(term, patterns.emplace_back()))
        fail(error_kind::invalid, origin, ": '", *part, "' in '", term,
             "' is not expected. Write BACKEND:TYPE:NUMBER,... with at most one of each: a back end from *, ",
             backend_words, " and a type from *, ", type_words, ".");
  return patterns;
}

std::optional<device_pattern> parse_route(const std::string &term) {
  device_pattern pattern;
  return read_filter_term(term, pattern) ? std::nullopt : std::optional(pattern);
}

std::vector<device_pattern> parse_visibility_mask(const char *origin, std::string_view value) {
  std::vector<device_pattern> patterns;
  for (const std::string &group : terms_of(origin, value, ';')) {
    std::optional<backend_kind> listing; // whose devices follow
    for (const std::string &word : terms_of(origin, group, ',')) {
      const size_t colon = word.find(':');
      const std::string head = clean(word.substr(0, colon));
      const std::optional<backend_kind> named = parse_backend(head);
      if (!named && (!listing || colon != std::string::npos)) refuse_in_mask(origin, head, "a back end");
      if (named) listing = colon == std::string::npos ? std::nullopt : named;
      device_pattern pattern{.backend = named ? named : listing};
      if (listing) parse_masked_device(origin, named ? word.substr(colon + 1) : word, pattern);
      patterns.push_back(std::move(pattern));
    }
  }
  if (!patterns.empty()) patterns.push_back({.backend = backend_kind::native_cpu});
  return patterns;
}

void redirect_opencl_cpu(std::vector<device_pattern> &patterns, const std::vector<device *> &devices) {
  const auto is_it = [](const device *each) {
    return each->facts().backend == backend_kind::opencl && each->facts().type == device_type::cpu &&
           each->usable();
  };
  const auto discards_it = [](const device_pattern &each) {
    return each.discards && each.matches_kind({.backend = backend_kind::opencl, .type = device_type::cpu}) &&
           !each.index && each.path.empty();
  };
  if (std::ranges::any_of(devices, is_it) || std::ranges::any_of(patterns, discards_it)) return;
  for (device_pattern &each : patterns)
    if (!each.discards && each.backend == backend_kind::opencl && each.type == device_type::cpu) {
      each.backend = backend_kind::native_cpu;
      each.index.reset(); // it counted OpenCL's devices
    }
}

} // namespace falx::runtime
