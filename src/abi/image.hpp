// The kernel image: a translation unit's device code as portable bitcode, with a description of its kernels.
#pragma once

#include "abi/aspects.hpp"
#include "abi/call_targets.hpp"

#include <falx/kernel_abi.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace falx {

// The ELF section that holds the images of an object, library or executable, back to back.
inline constexpr char image_section[] = "falx_images";

// Of the constructors that register kernels: ahead of all that a program can write, as those may launch
// kernels.
inline constexpr int registration_priority = 100;

// An accessor_slot inside a functor.
struct accessor_position {
  uint64_t offset = 0;
  uint32_t local_dimensions = 0; // 0 for a buffer accessor

  bool operator==(const accessor_position &) const = default;
};

// A number or a pointer inside a functor.
struct functor_field {
  uint64_t offset = 0;
  uint8_t bytes = 0;
  bool is_pointer = false;

  bool operator==(const functor_field &) const = default;
};

// A capture of the program's own lambda, or a member of its function object.
struct capture_position {
  uint64_t offset = 0;
  uint64_t bytes = 0;

  bool operator==(const capture_position &) const = default;
};

// A specialization constant that an image reads, or the address of a device_global.
struct constant_description {
  uint64_t key = 0; // its name in the bitcode
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t variable_bytes = 0; // of a device_global
};

struct kernel_description {
  std::string symbol; // of `void entry(const Functor &)` in the bitcode
  std::string name;   // as the user would write it
  std::string source; // file:line of the functor
  uint64_t functor_size = 0;
  uint64_t functor_alignment = 1;

  std::vector<accessor_position> accessors;
  std::vector<functor_field> fields; // those that are worth specialising on
  std::vector<capture_position> captures;
  launch_kind kind = launch_kind::single_task;
  uint32_t dimensions = 1;
  std::vector<uint32_t> constants; // positions in the image's list

  aspect_set aspects;                   // that a device needs
  std::vector<uint64_t> group_size;     // from reqd_work_group_size, in SYCL's order
  uint64_t sub_group_size = 0;          // from reqd_sub_group_size
  std::string attributes;               // as text
  bool is_left_out = false;             // it does nothing, as its code is under another target's macro
  std::vector<uint64_t> max_group_size; // in SYCL's order
  uint64_t max_group_items = UINT64_MAX;
  uint32_t progress = 0; // the bits that it needs
  call_needs calls;

  bool operator==(const kernel_description &) const = default;
};

// A file's device code as it was parsed for one GPU.
struct target_code {
  std::string architecture; // "gfx90a", or "sm_80", which serves NVIDIA's later GPUs too
  std::string bitcode;
  std::string content_hash;
  std::vector<kernel_description> kernels; // in the image's order; one that it lacks has no symbol
};

// The macro through which falx++ gives the plugin a list of such architectures.
inline constexpr char architectures_macro[] = "__FALX_ARCHITECTURES__";

inline bool is_nvidia(std::string_view architecture) { return architecture.starts_with("sm_"); }

struct image {
  std::vector<kernel_description> kernels;
  std::vector<std::string> exports; // SYCL_EXTERNAL definitions
  std::vector<std::string> imports; // functions that are called and not defined
  std::vector<constant_description> constants;
  std::vector<uint32_t> constants_of_exports;
  std::string content_hash; // of the bitcode
  std::string_view bitcode; // empty if the file compiles only for its `targets`
  std::vector<target_code> targets;

  std::string call_targets; // for `read_call_targets`
  uint32_t call_target_count = 0;
  std::string salt; // of their symbols
  call_needs calls_of_exports;
};

// What a device of that architecture runs of the image's kernel. Null stands for the portable code.
const target_code *target_code_for(const image &home, size_t kernel, std::string_view architecture);

struct stored_module {
  std::string_view bitcode;
  std::string_view content_hash;
};

// What the kernel is linked from, in that order. `images` start with its own.
std::vector<stored_module> modules_for(std::span<const image *const> images, size_t kernel,
                                       std::string_view architecture);

// `start`, and then those of `all` that define what it calls, directly or not.
std::vector<const image *> images_needed_by(const image &start, std::span<const image *const> all);

std::string write_image(const image &contents);

// In a description, a key that is missing has its default, and an unknown one is skipped.
// Reads the image at the front of `bytes` and drops it from there. The result's bitcode points into `bytes`.
// Throws std::runtime_error if the image is damaged or from a newer Falx.
image read_image(std::string_view &bytes);

// How a description travels from the frontend's AST stage to its IR stage.
std::string write_description(const kernel_description &kernel);
kernel_description read_description(std::string_view text);

} // namespace falx
