// The kernel image format.
#include "abi/image.hpp"
#include "abi/hash.hpp"
#include "abi/json.hpp"
#include "abi/precompiled.hpp"

#include <falx/kernel_abi.hpp>

#include <gmock/gmock.h>

namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

falx::image sample() {
  return {.kernels = {{.symbol = "entry",
                       .name = "blur<\"é\">",
                       .source = "a.cpp:3",
                       .functor_size = 40,
                       .functor_alignment = 8,
                       .accessors = {{8, 2}},
                       .kind = falx::launch_kind::hierarchical,
                       .constants = {0},
                       .aspects = 64,
                       .group_size = {4, 8}}},
          .exports = {"given"},
          .imports = {"needed"},
          .constants = {{1, 4, 4}},
          .content_hash = falx::content_hash(std::string_view("BC\0x", 4)),
          .bitcode = std::string_view("BC\0x", 4)};
}

void read(const std::string &bytes) {
  std::string_view view = bytes;
  falx::read_image(view);
}

TEST(image, images_are_read_back_one_after_another) {
  const std::string bytes =
      write_image(sample()) + write_image(falx::image{.content_hash = falx::content_hash("")});
  std::string_view rest = bytes;
  const falx::image first = falx::read_image(rest);
  EXPECT_EQ(first.kernels, sample().kernels);
  EXPECT_EQ(first.exports, sample().exports);
  EXPECT_EQ(first.imports, sample().imports);
  EXPECT_EQ(first.bitcode, sample().bitcode);
  EXPECT_TRUE(falx::read_image(rest).kernels.empty());
  EXPECT_TRUE(rest.empty());
}

TEST(image, a_truncated_image_is_refused) {
  const std::string bytes = write_image(sample());
  for (size_t size = 0; size + 8 <= bytes.size(); ++size)
    EXPECT_THAT([&] { read(bytes.substr(0, size)); },
                ThrowsMessage<std::runtime_error>(HasSubstr("damaged")));
}

TEST(image, damage_is_found_before_it_is_used) {
  std::vector<falx::image> damaged(5, sample());
  damaged[0].bitcode = "BC";
  damaged[1].kernels[0].functor_alignment = 0;
  damaged[2].kernels[0].accessors[0].offset = 32;
  damaged[3].kernels[0].constants = {1};
  damaged[4].kernels[0].group_size = {1, 2, 3, 4};
  for (const falx::image &each : damaged)
    EXPECT_THAT([&] { read(write_image(each)); }, ThrowsMessage<std::runtime_error>(HasSubstr("damaged")));
  EXPECT_THAT([] { falx::read_precompiled(std::string(1 << 20, '\x81')); },
              ThrowsMessage<std::runtime_error>(HasSubstr("too deeply")));
}

TEST(image, a_newer_version_is_named) {
  std::string bytes = write_image(sample());
  bytes[4] = 99;
  EXPECT_THAT([&] { read(bytes); },
              ThrowsMessage<std::runtime_error>(HasSubstr("newer Falx (kernel image version 99")));
}

// An image of that version without bitcode, whose description is given.
falx::image read_described(uint32_t version, nlohmann::json description) {
  description["content_hash"] = falx::content_hash("");
  const std::string encoded = falx::encode(description);
  const uint64_t header[] = {uint64_t{version} << 32, 0, encoded.size()};
  std::string bytes = std::string(reinterpret_cast<const char *>(header), sizeof header) + encoded;
  std::string_view view = bytes.replace(0, 4, "FALX");
  return falx::read_image(view);
}

TEST(image, missing_keys_have_defaults_and_unknown_ones_are_skipped) {
  const auto description = nlohmann::json::parse(R"({"later": [1], "constants": [{"size": 4, "later": 2}],
      "kernels": [{"name": "k", "functor_size": 16, "later": {}, "accessors": [{"later": 3}], "fields": [{}]}]})");
  const falx::image found = read_described(2, description);
  EXPECT_EQ(found.kernels, (std::vector<falx::kernel_description>{
                               {.name = "k", .functor_size = 16, .accessors = {{}}, .fields = {{}}}}));
  EXPECT_EQ(found.constants.at(0).alignment, 1U);
}

TEST(image, aspects_are_a_list_and_were_a_mask_in_version_1) {
  const auto aspects_in = [](uint32_t version, const char *stored) {
    return read_described(version,
                          nlohmann::json::parse(std::string(R"({"kernels": [{"aspects": )") + stored + "}]}"))
        .kernels.at(0)
        .aspects;
  };
  EXPECT_EQ(aspects_in(1, "192"), falx::aspect_set().set(6).set(7));
  EXPECT_EQ(aspects_in(2, "[7, 100]"), falx::aspect_set().set(7).set(100));
  EXPECT_EQ(aspects_in(2, "[5000]"), falx::aspect_set().set(falx::most_aspects - 1));
}

TEST(image, precompiled_code_of_a_newer_version_is_left_out) {
  nlohmann::json stored = falx::decode(falx::write_precompiled({{.symbol = "newer"}, {.symbol = "known"}}));
  stored[0] = {{"version", falx::precompiled_version + 1}};
  stored[1]["later"] = true;
  EXPECT_THAT(falx::read_precompiled(falx::encode(stored)),
              testing::ElementsAre(testing::Field(&falx::precompiled_kernel::symbol, "known")));
}

TEST(image, a_floating_point_number_is_no_count) {
  EXPECT_THAT([] { read_described(2, nlohmann::json::parse(R"({"kernels": [{"functor_size": -1e300}]})")); },
              ThrowsMessage<std::runtime_error>(HasSubstr("floating-point")));
}

// Compiled programs hold these layouts. A change needs a new image version, and the old one must still run.
TEST(image, layouts_of_versions_1_and_2) {
  EXPECT_EQ(falx::image_version, 2U);
  EXPECT_EQ(sizeof(falx::launch_block), 152U);
  EXPECT_EQ(sizeof(falx::accessor_slot), 16U);
  EXPECT_EQ(sizeof(falx::reduction_scratch), 8448U);
}

} // namespace
