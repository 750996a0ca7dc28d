// The functions of the C library that kernels may call. Every target has them.
#pragma once

#include <string_view>

namespace falx {

// Those of <math.h> that are left to the target's own math library, for float and double.
bool is_math_function(std::string_view name);

// Those, Falx's builtins, and what the device library defines.
bool devices_have(std::string_view name);

// Of those: new, delete, malloc and their kin.
bool uses_heap(std::string_view name);
// And those that can end their work-item with a failure.
bool may_fail(std::string_view name);

// The builtins of that GPU's vendor, and its math library. No name is one of an empty architecture.
bool vendor_has(std::string_view architecture, std::string_view name);

// LLVM's intrinsics that only the host's processor has.
bool is_host_intrinsic(std::string_view name);
// The metadata of such a call: the name that the program used, and file:line. Either may be empty.
inline constexpr char host_construct_note[] = "falx.host_construct";

} // namespace falx
