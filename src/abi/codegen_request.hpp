// What the runtime asks of falx-codegen, and what it gets back.
#pragma once

#include "abi/image.hpp"
#include "abi/promotion_plan.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace falx {

enum class target_family : uint8_t { cpu, nvptx, spirv, amdgpu };

struct target_description {
  target_family family = target_family::cpu;
  std::string architecture; // "native", an LLVM processor name, or "sm_90"
  std::string fingerprint;  // whatever else makes compiled code unfit for reuse: CPU features, driver version
  uint64_t multiprocessors = 128; // of an NVIDIA GPU; without a device, that of a large one
  std::string arithmetic;         // of a CPU, if it is known: see `cpu::spell_arithmetic`
};

enum class fact_kind : uint8_t {
  value,
  alignment,  // of a pointer
  allocation, // that a pointer is the start of, as an `allocation_fact`
  host_bytes, // that can be read from a pointer to host memory, up to `most_staged_bytes`
};

// Of local memory, that a variant may take for a copy of host memory.
inline constexpr uint64_t most_staged_bytes = 4096;

struct allocation_fact {
  uint32_t number;    // pointers with different ones start different allocations
  uint32_t size_bits; // it has at least 2 to the power of this many bytes
  // For a buffer, which a kernel can only reach from inside.
  static constexpr uint32_t any_size = 64;
};

// What code may assume about a word of the argument block, or about a narrower field.
struct known_word {
  uint64_t offset = 0;
  uint64_t value = 0;
  fact_kind kind = fact_kind::value;
  uint8_t bytes = sizeof(uint64_t);

  bool operator==(const known_word &) const = default;
};

// Where the value of a specialization constant is in the argument block.
struct placed_constant {
  uint64_t key = 0;
  uint64_t offset = 0;

  bool operator==(const placed_constant &) const = default;
};

// The address at `offset` in the argument block is that far from the one at `anchor`, in every run.
struct address_distance {
  uint64_t offset = 0;
  uint64_t anchor = 0;
  int64_t bytes = 0;

  bool operator==(const address_distance &) const = default;
};

// The whole argument block: a launch_block, the functor, the specialization constants, and then the addresses
// of the call targets.
struct argument_layout {
  uint64_t size = 0;
  uint64_t alignment = 1;
  std::vector<placed_constant> constants;
  std::vector<linked_target> targets;
  std::vector<address_distance> distances; // which code may assume, to find one of many targets by a switch

  bool operator==(const argument_layout &) const = default;
};

// With room for the plan's copy.
argument_layout promoted_layout(argument_layout layout, const promotion_plan &plan);

// `images` are the kernel's own and then those that it needs, in any order.
argument_layout layout_for(const kernel_description &kernel, std::span<const image *const> images);

// Quick code is ready several times sooner, and is several times slower. `debug` is code for a debugger to
// step through, if the kernel was built with -g and no -O, and otherwise full code. Only the CPU has either.
enum class tier : uint8_t { full, quick_if_it_pays, quick, debug };

struct fusion_plan;

struct codegen_request {
  target_description target;
  kernel_description kernel;
  argument_layout arguments;
  std::vector<known_word> known;
  std::vector<stored_module> modules; // the kernel's bitcode, then what defines its SYCL_EXTERNAL functions
  bool limit_registers = false;       // so that the work-group size, or else the largest one, can be launched
  bool vectorise = true;              // across work-items, on a CPU
  bool check = false;                 // for `falx check`, on the CPU
  bool imports = false;               // C functions may stay undefined, for an OpenCL driver to link
  uint64_t architecture_number = 0;   // the device's own, where `target` may be an older one
  std::optional<promotion_plan> promotion;
  tier wanted_tier = tier::full;
  bool wants_plan = false;    // in place of code, for one of the pointers that have `host_bytes`
  bool wants_summary = false; // in place of code: see access_summary.hpp
  std::shared_ptr<const fusion_plan> fusion; // the other commands that its work-items do
  uint64_t stack_bytes = 0; // of each work-item, for recursion; 0 stands for the target's usual size
};

struct codegen_reply {
  std::string code;  // a shared object for the CPU or AMD, PTX for NVIDIA, or an opencl_kernel
  std::string error; // set instead of `code`
};

std::optional<uint64_t> known_value(std::span<const known_word> known, uint64_t offset,
                                    fact_kind kind = fact_kind::value);
std::optional<std::array<uint64_t, 3>> known_global_size(std::span<const known_word> known);
std::optional<std::array<uint64_t, 3>> known_group_count(std::span<const known_word> known);
std::optional<std::array<uint64_t, 3>> known_group_size(std::span<const known_word> known);

// The kernel's symbol in generated code, which profilers show.
std::string entry_symbol(const kernel_description &kernel);

// A module's bitcode goes to a generator once. The sender keeps the hashes, and the generator the bitcode, to
// which its requests point.
std::string write_request(const codegen_request &request, std::set<std::string_view> &sent);
codegen_request read_request(std::string_view bytes, std::map<std::string, std::string> &received);
// All that the code depends on, with each module's hash standing for the module.
std::string identify_request(const codegen_request &request);
std::string write_variants(const std::vector<std::vector<known_word>> &variants);
// None if the bytes are damaged.
std::vector<std::vector<known_word>> read_variants(std::string_view bytes);
std::string write_reply(const codegen_reply &reply);
codegen_reply read_reply(std::string_view bytes);

} // namespace falx
