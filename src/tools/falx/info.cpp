// falx info: every property of every platform and device, with clinfo's flags.
#include "backends/backends.hpp"
#include "device/error.hpp"
#include "runtime/discovery/selection.hpp"
#include "tools/falx/commands.hpp"
#include "tools/falx/probe.hpp"
#include "tools/listing/sycl_properties.hpp"
#include "tools/listing/terminal.hpp"

#include <bit>
#include <iomanip>
#include <iostream>

namespace falx::tools {
namespace {

struct listed_device {
  size_t number;
  const route *path;
};

struct listed_platform {
  size_t number;
  const surveyed_platform *source;
  std::vector<listed_device> devices;
};

std::optional<std::pair<unsigned, unsigned>> parse_position(const std::string &text) {
  if (text.empty()) return std::nullopt;
  const std::vector<std::string> parts = runtime::split(text, ':');
  const auto platform = runtime::parse_index(parts.front());
  const auto device = runtime::parse_index(parts.back());
  if (parts.size() != 2 || !platform || !device)
    fail(error_kind::invalid, "-d: '", text,
         "' is not PLATFORM:DEVICE, such as 0:1. 'falx info -l' gives the numbers.");
  return std::pair(*platform, *device);
}

// OpenCL comes first, so that its platforms have clinfo's numbers.
std::vector<listed_platform> find_platforms(const info_options &options) {
  const runtime::selection chosen = runtime::selection::from_environment();
  const auto position = parse_position(options.device);
  std::vector<listed_platform> platforms;
  size_t number = 0;
  for (const backend_kind backend : {backend_kind::opencl, backend_kind::cuda, backend_kind::hip,
                                     backend_kind::native_cpu, backend_kind::level_zero}) {
    if (!chosen.excluder_of(backend).empty()) continue;
    for (const finding &each : survey_of(backend).findings)
      if (each.severity == finding::weight::fault)
        std::cerr << "falx: " << name_of(backend) << ": " << one_line(each.what) << '\n';
    for (const surveyed_platform &source : survey_of(backend).platforms) {
      listed_platform platform{number++, &source, {}};
      for (size_t index = 0; index < source.routes.size(); ++index)
        if (!position || (position->first == platform.number && position->second == index))
          platform.devices.push_back({index, &source.routes[index]});
      if (!position || !platform.devices.empty()) platforms.push_back(std::move(platform));
    }
  }
  if (position && platforms.empty())
    fail(error_kind::invalid, "-d: there is no device ", options.device, ". 'falx info -l' lists them.");
  return platforms;
}

std::vector<property> properties_of(const surveyed_platform &platform) {
  if (platform.properties) return platform.properties();
  return {{"platform_name", platform.facts.name},
          {"platform_vendor", platform.facts.vendor},
          {"platform_version", platform.facts.version}};
}

// SYCL's view of a device that can run kernels, and then the driver's.
std::vector<property> properties_of(const listed_device &listed) {
  const route &path = *listed.path;
  std::vector<property> properties;
  if (path.facts.backend != backend_kind::opencl) {
    runtime::device subject(path, listed.number);
    properties = sycl_properties(subject);
    const auto identifies = [](const property &each) {
      return each.name == "name" || each.name == "vendor" || each.name == "driver_version" ||
             each.name == "uuid" || each.name == "pci_address" || each.name == "free_memory";
    };
    if (!path.engine) std::erase_if(properties, std::not_fn(identifies));
  }
  if (path.properties) std::ranges::move(path.properties(), std::back_inserter(properties));
  return properties;
}

std::vector<property> matching(std::vector<property> properties, const std::string &wanted) {
  const auto plain = [](const std::string &name) {
    std::string text = clean(name);
    std::ranges::replace_if(text, [](char letter) { return letter == '-' || letter == ' '; }, '_');
    return text;
  };
  std::erase_if(properties, [&](const property &each) {
    return plain(each.name).find(plain(wanted)) == std::string::npos;
  });
  return properties;
}

std::string in_binary_units(uint64_t bytes) {
  constexpr const char *units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return "bytes";
  const int power = (std::bit_width(bytes) - 1) / 10;
  return concat(std::setprecision(4),
                static_cast<double>(bytes) / static_cast<double>(uint64_t{1} << 10 * power), ' ',
                units[power - 1]);
}

void print_properties(const std::vector<property> &properties, const std::string &tag,
                      const std::string &heading, bool raw) {
  if (!raw && !properties.empty()) std::cout << paint(colour::bold, one_line(heading)) << '\n';
  for (const property &each : properties) {
    std::string value =
        raw ? spell_value(each, " | ", "CL_TRUE", "CL_FALSE") : spell_value(each, " ", "Yes", "No");
    const auto *size = std::get_if<property::bytes>(&each.value);
    const std::string note = size ? in_binary_units(size->count) : each.note;
    if (!raw && !note.empty()) value += " (" + note + ")";
    std::cout << std::left << std::setw(raw ? 12 : 2) << (raw ? one_line(tag) + ' ' : "") << std::setw(47)
              << each.name << ' ' << one_line(value) << '\n';
  }
}

json to_json(const std::vector<property> &properties) {
  json result = json::object();
  for (const property &each : properties)
    result[each.name] = std::visit(
        []<class T>(const T &value) -> json {
          if constexpr (std::is_same_v<T, property::unavailable>)
            return nullptr;
          else if constexpr (std::is_same_v<T, property::bytes>)
            return value.count;
          else if constexpr (std::is_same_v<T, property::flags>)
            return value.names;
          else
            return value;
        },
        each.value);
  return result;
}

std::string name_of(const listed_device &listed) {
  const device_facts &facts = listed.path->facts;
  return facts.board_name.empty() ? facts.name : concat(facts.name, " (", facts.board_name, ")");
}

void print_list(const std::vector<listed_platform> &platforms, bool raw) {
  for (const listed_platform &platform : platforms) {
    std::cout << (raw ? "" : "Platform #") << platform.number << ": " << one_line(platform.source->facts.name)
              << '\n';
    for (const listed_device &device : platform.devices) {
      if (raw)
        std::cout << platform.number << '.';
      else
        std::cout << (&device == &platform.devices.back() ? " `-- Device #" : " +-- Device #");
      std::cout << device.number << ": " << one_line(raw ? device.path->facts.name : name_of(device)) << '\n';
    }
  }
}

} // namespace

int print_info(const info_options &options) {
  const std::vector<listed_platform> platforms = find_platforms(options);
  if (options.list && !options.json) {
    print_list(platforms, options.raw);
    return 0;
  }
  const std::string wanted = options.list ? "name" : options.property;
  size_t count = 0;
  json document = {{"platforms", json::array()}, {"devices", json::array()}};
  const auto show = [&](std::vector<property> properties, json &list, const std::string &tag,
                        const std::string &heading) {
    properties = matching(std::move(properties), wanted);
    count += properties.size();
    if (options.json)
      list.push_back(to_json(properties));
    else
      print_properties(properties, tag, heading, options.raw);
  };
  for (const listed_platform &platform : platforms) {
    const surveyed_platform &source = *platform.source;
    show(properties_of(source), document["platforms"], concat('[', source.tag, "/*]"),
         concat("Platform #", platform.number, ": ", source.facts.name));
    json online = json::array();
    for (const listed_device &device : platform.devices)
      show(properties_of(device), online, concat('[', source.tag, '/', device.number, ']'),
           concat("Device ", platform.number, ':', device.number, ": ", name_of(device)));
    document["devices"].push_back({{"online", std::move(online)}});
  }
  if (count == 0 && !wanted.empty())
    fail(error_kind::invalid, "--prop: no property's name contains '", wanted, "'.");
  if (options.json) std::cout << to_text(document, 2) << '\n';
  return 0;
}

} // namespace falx::tools
