// The kernel image: a translation unit's device code as portable bitcode, with a description of its kernels.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace falx {

// The ELF section that holds the images of an object, library or executable, back to back.
inline constexpr char image_section[] = "falx_images";

// An accessor_slot inside a functor.
struct accessor_position {
  uint64_t offset = 0;
  uint32_t local_dimensions = 0; // 0 for a buffer accessor

  bool operator==(const accessor_position &) const = default;
};

struct kernel_description {
  std::string symbol; // of `void entry(const Functor &)` in the bitcode
  std::string name;   // as the user would write it
  std::string source; // file:line of the functor
  uint64_t functor_size = 0;
  uint64_t functor_alignment = 1;
  std::vector<accessor_position> accessors;

  bool operator==(const kernel_description &) const = default;
};

struct image {
  std::vector<kernel_description> kernels;
  std::vector<std::string> exports; // SYCL_EXTERNAL definitions
  std::vector<std::string> imports; // functions that are called and not defined
  std::string content_hash;         // of the bitcode
  std::string_view bitcode;
};

std::string write_image(const image &contents);

// Reads the image at the front of `bytes` and drops it from there. The result's bitcode points into `bytes`.
// Throws std::runtime_error if the image is damaged or from a newer Falx.
image read_image(std::string_view &bytes);

// How a description travels from the frontend's AST stage to its IR stage.
std::string write_description(const kernel_description &kernel);
kernel_description read_description(std::string_view text);

} // namespace falx
