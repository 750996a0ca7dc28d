// The selector grammars: examples, and seeded properties.
#include "device/error.hpp"
#include "runtime/discovery/inventory.hpp"

#include <gmock/gmock.h>

#include <random>

namespace {

using namespace falx;
using namespace falx::runtime;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto oneapi(std::string_view value) { return parse_oneapi_selector("VARIABLE", value); }
auto filter(std::string_view value) { return parse_device_filter("VARIABLE", value); }
auto mask(std::string_view value) { return parse_visibility_mask("VARIABLE", value); }
auto choice(std::string_view value) { return parse_device_choice("VARIABLE", value); }

class generator {
public:
  std::string one_of(std::initializer_list<const char *> words) {
    return words.begin()[random_() % words.size()];
  }

  template <class Make> std::string list(const char *separator, Make make) {
    std::string text = make();
    while (random_() % 2) text += separator + make();
    return text;
  }

  std::string backend() { return one_of({"*", "cuda", "hip", "opencl", "native_cpu", "level_zero"}); }
  std::string accepting_term() {
    return backend() + ":" + list(",", [&] { return one_of({"*", "cpu", "gpu", "fpga", "0", "1", "2"}); });
  }
  std::string oneapi_value() {
    return list(";", [&] { return one_of({"", "", "!"}) + accepting_term(); });
  }
  std::string filter_value() {
    return list(",",
                [&] { return backend() + one_of({"", ":cpu", ":gpu", ":acc"}) + one_of({"", ":0", ":1"}); });
  }
  std::string mask_value() {
    return list(";", [&] { return one_of({"omp", "cuda", "hip", "ocl", "ze"}); });
  }
  std::string choice_value() {
    return list(",",
                [&] { return one_of({"uuid=0a1b", "pci=0000:3b:00.0", "name=rtx 3090", "freest", "rank"}); });
  }

  // Random letter case, spaces around separators, quotes, and a trailing separator.
  std::string as_typed(const std::string &value) {
    std::string text;
    for (const char letter : value) {
      const bool separator = std::string_view(";,=!").find(letter) != std::string_view::npos;
      const std::string space = separator ? one_of({"", " ", "\t"}) : "";
      text.append(space)
          .append(1, random_() % 2 ? static_cast<char>(std::toupper(letter)) : letter)
          .append(space);
    }
    const std::string quote = one_of({"", "\"", "'"});
    return one_of({"", " "}) + quote + text + one_of({"", ";"}) + quote + one_of({"", "\r", "\n"});
  }

  std::string damaged(std::string text) {
    for (int edits = 0; edits < 2; ++edits)
      text.replace(random_() % (text.size() + 1), random_() % 3,
                   one_of({"", "x", ":", ".", ",", "=", "!", "*", "9999999999", "\xff"}));
    return text;
  }

private:
  std::mt19937 random_{2020};
};

// Two CUDA GPUs, the CPU, and OpenCL's view of the second GPU and of the CPU.
std::vector<std::string> visible_under(const std::string &value) {
  const auto make = [](backend_kind backend, device_type type, uint32_t bus) {
    route result{{.backend = backend, .type = type}};
    if (bus) result.facts.pci = pci_address{0, bus, 0, 0};
    // Only its presence is looked at.
    static int present;
    result.engine = {std::shared_ptr<void>(), reinterpret_cast<executor *>(&present)};
    return result;
  };
  using enum backend_kind;
  using enum device_type;
  const survey surveys[] = {{{{.routes = {make(cuda, gpu, 1), make(cuda, gpu, 2)}}}},
                            {{{.routes = {make(native_cpu, cpu, 0)}}}},
                            {{{.routes = {make(opencl, gpu, 2), make(opencl, cpu, 0)}}}}};
  selection chosen;
  if (!value.empty()) chosen.filters.push_back({value, oneapi(value)});
  std::vector<std::string> names;
  for (const inventory_route &each :
       take_inventory(chosen, std::vector{&surveys[0], &surveys[1], &surveys[2]}).routes)
    for (const device *shown : each.shown) names.push_back(shown->selector());
  return names;
}

using names = std::vector<std::string>;

TEST(selectors, each_device_is_seen_once_unless_a_back_end_is_named) {
  EXPECT_EQ(visible_under(""), (names{"cuda:0", "cuda:1", "native_cpu:0"}));
  EXPECT_EQ(visible_under("*:*"), visible_under(""));
  EXPECT_EQ(visible_under("*:gpu"), (names{"cuda:0", "cuda:1"}));
  EXPECT_EQ(visible_under("cuda:1;opencl:gpu"), (names{"cuda:1", "opencl:0"}));
  EXPECT_EQ(visible_under("!cuda:*"), (names{"native_cpu:0", "opencl:0"}));
  EXPECT_EQ(visible_under("cuda:0,gpu;!*:0"), (names{"cuda:1"}));
  EXPECT_EQ(visible_under("level_zero:*"), names{});
}

TEST(selectors, older_and_shorter_spellings) {
  EXPECT_EQ(oneapi("cuda"), oneapi("ext_oneapi_cuda:*"));
  EXPECT_EQ(oneapi("gpu"), oneapi("*:gpu"));
  EXPECT_EQ(oneapi("host:acc"), oneapi("native_cpu:fpga"));
  EXPECT_EQ(oneapi("cuda:gpu:1"), filter("cuda:gpu:1"));
  EXPECT_EQ(filter("2"), oneapi("*:2"));
  EXPECT_EQ(mask("ocl"), oneapi("opencl:*;native_cpu:*"));
  EXPECT_EQ(oneapi("cpu.1.*")[0].path, (sub_device_path{1, std::nullopt}));
  EXPECT_EQ(choice("uuid=GPU-0A1B-2c"), choice("uuid=0a1b2c"));
  EXPECT_EQ(choice("pci=00000000:3B:00.0"), choice("pci=0:3b:0"));
  EXPECT_EQ(choice("name=Devices, Inc.,rank")[0].text, "devices, inc.");
  EXPECT_TRUE(oneapi(" ;").empty() && filter("").empty() && mask("''").empty() && choice(" ").empty());
}

TEST(selectors, errors_name_the_variable_quote_the_part_and_list_the_words) {
  const auto refused = [](const char *part, const char *word) {
    return ThrowsMessage<error>(AllOf(HasSubstr("VARIABLE"), HasSubstr(part), HasSubstr(word)));
  };
  EXPECT_THAT([] { oneapi("cuda:0;opencl:0x"); }, refused("'0x' in 'opencl:0x'", "gpu"));
  EXPECT_THAT([] { oneapi("nvidia:*"); }, refused("'nvidia'", "native_cpu"));
  EXPECT_THAT([] { oneapi("cuda:"); }, refused("'cuda:'", "gpu"));
  EXPECT_THAT([] { oneapi("*:0.1.2.3"); }, refused("'0.1.2.3'", "sub-device"));
  EXPECT_THAT([] { filter("cuda:gpu:cpu"); }, refused("'cpu'", "opencl"));
  EXPECT_THAT([] { mask("omp;metal"); }, refused("'metal'", "ocl"));
  EXPECT_THAT([] { choice("fastest"); }, refused("'fastest'", "freest"));
  EXPECT_THAT([] { choice("pci=3b"); }, refused("'pci=3b'", "0000:3b:00.0"));
  EXPECT_THAT([] { choice("uuid=xyz"); }, refused("'uuid=xyz'", "hexadecimal"));
  EXPECT_THAT([] { oneapi(std::string(5000, '0')); }, refused("5000", "4096"));
}

TEST(selector_properties, how_a_value_is_typed_does_not_matter) {
  generator make;
  const auto check = [&](auto parse, const std::string &value) {
    const std::string typed = make.as_typed(value);
    EXPECT_EQ(parse(typed), parse(value)) << typed;
  };
  for (int round = 0; round < 2000; ++round) {
    check(oneapi, make.oneapi_value());
    check(filter, make.filter_value());
    check(mask, make.mask_value());
    check(choice, make.choice_value());
  }
}

TEST(selector_properties, a_damaged_value_is_parsed_or_explained) {
  generator make;
  int refusals = 0;
  const auto check = [&](auto parse, const std::string &value) {
    try {
      parse(make.damaged(value));
    } catch (const error &problem) {
      ++refusals;
      EXPECT_THAT(problem.what(), AllOf(HasSubstr("VARIABLE: '"), HasSubstr("Write ")));
    }
  };
  for (int round = 0; round < 2000; ++round) {
    check(oneapi, make.oneapi_value());
    check(filter, make.filter_value());
    check(mask, make.mask_value());
    check(choice, make.choice_value());
  }
  EXPECT_GT(refusals, 4000);
}

TEST(selector_properties, order_and_repetition_do_not_matter_and_discards_win) {
  generator make;
  for (int round = 0; round < 2000; ++round) {
    const std::string a = make.oneapi_value();
    const std::string b = make.oneapi_value();
    const names both = visible_under(concat(a, ';', b));
    EXPECT_EQ(visible_under(concat(b, ';', a, ';', b)), both) << a << " and " << b;
    EXPECT_EQ(std::ranges::adjacent_find(both), both.end());
    const std::string term = make.accepting_term();
    EXPECT_EQ(visible_under(concat(term, ";!", term)), names{}) << term;
  }
}

} // namespace
