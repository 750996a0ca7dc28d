#include "api/context.hpp"

namespace falx::api {
namespace {

std::string platform_name(const platform_facts &facts) { return facts.name; }
std::string platform_vendor(const platform_facts &facts) { return facts.vendor; }
std::string platform_version(const platform_facts &facts) { return facts.version; }
std::string platform_profile(const platform_facts &) { return "FULL_PROFILE"; }
std::vector<std::string> platform_extensions(const platform_facts &) { return {}; }

runtime::device &first_device(raw_handle platform) {
  return *state_of<runtime::platform>(platform).devices.front();
}

} // namespace

extern "C" {

reply falx_platform_list() {
  return guarded([] {
    std::vector<raw_handle> handles;
    for (runtime::platform &each : runtime::discover().platforms)
      handles.push_back(handle_of_immortal(&each));
    return reply_with(std::move(handles));
  });
}

reply falx_platform_query(raw_handle platform, const char *descriptor) {
  return catching([&] {
#define FALX_PLATFORM_ROW(name, type)                                                                        \
  {#name, [](const platform_facts &facts) { return reply_with(platform_##name(facts)); }},
    static const auto &queries =
        *new query_table<const platform_facts &>{FALX_PLATFORM_INFO(FALX_PLATFORM_ROW)};
    return find_query(queries, descriptor)(first_device(platform).facts().platform);
  });
}

reply falx_platform_context(raw_handle platform) {
  return guarded([&] { return reply_with(default_context(first_device(platform))); });
}
}

} // namespace falx::api
