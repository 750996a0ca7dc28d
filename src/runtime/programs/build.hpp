// Makes one variant of a kernel ready to launch: from the cache, from the program, or by compiling it.
#pragma once

#include "runtime/programs/kernel_code.hpp"

namespace falx::runtime {

enum class build_effort : uint8_t { cached_only, compile };

// That of the code which a launch waits for.
tier first_tier(const device &target);

// Whether the program holds generic code that can stand for the generator's.
bool is_precompiled(kernel_code &code, device &target);

// Null if the effort is not enough. Full code that is at hand serves in place of quick code.
std::unique_ptr<program> build(kernel_code &code, device &target, std::span<const known_word> known,
                               const std::optional<promotion_plan> &promotion, build_effort effort,
                               tier wanted);

// What a kernel is linked from.
std::vector<stored_module> modules_of(kernel_code &code, const device &target);

// A kernel's access summary, for `read_summary`: that of an earlier run, or a new one.
std::string summarise(kernel_code &code, device &target);

// A kernel's promotion plan, for `read_plan`: that of an earlier run, or a new one for one of these pointers.
std::optional<std::string> find_plan(kernel_code &code, device &target);
std::string make_plan(kernel_code &code, device &target, std::span<const known_word> host_pointers);

} // namespace falx::runtime
