// The annotations through which the headers and the plugin's two stages talk to each other.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace falx::frontend {

// On `template <class Name, class UserFunctor, launch_kind, int Dimensions, ...> void entry(const Functor
// &)`.
inline constexpr llvm::StringLiteral kernel_annotation = "falx.kernel";
// Beside that on a kernel of a parallel algorithm, whose captures are not checked.
inline constexpr llvm::StringLiteral algorithm_annotation = "falx.algorithm";
// On `template <class Kernel, class Launch, class... Arguments> void refuse_kernel()`.
inline constexpr llvm::StringLiteral refusal_annotation = "falx.refuses_kernel";
// On the function whose direct callee is the user's kernel function.
inline constexpr llvm::StringLiteral calls_kernel_annotation = "falx.calls_kernel";
// On a function whose use of half needs no half arithmetic in the device.
inline constexpr llvm::StringLiteral stores_halves_annotation = "falx.only_stores_halves";
// A kernel attribute: its name follows the prefix, and the argument is an attribute_value.
inline constexpr llvm::StringLiteral attribute_prefix = "falx.attribute:";
inline constexpr llvm::StringLiteral attribute_names[] = {"reqd_work_group_size", "work_group_size_hint",
                                                          "reqd_sub_group_size", "device_has"};
// The same on an empty function, for a property of each kernel that reaches a call of it.
inline constexpr llvm::StringLiteral property_prefix = "falx.property:";
// SYCL_EXTERNAL.
inline constexpr llvm::StringLiteral external_annotation = "falx.external";
// On classes that begin with an accessor_slot. A local accessor's first template argument is its dimensions.
inline constexpr llvm::StringLiteral buffer_accessor_annotation = "falx.buffer_accessor";
inline constexpr llvm::StringLiteral local_accessor_annotation = "falx.local_accessor";
// On the base of accessors and streams, which kernels may capture though it counts its copies.
inline constexpr llvm::StringLiteral handle_annotation = "falx.accessor_handle";
// Added to each kernel by the AST stage; a kernel_description follows the prefix.
inline constexpr llvm::StringLiteral description_prefix = "falx.description:";

// The same for what identity_of and captures_of say.
inline constexpr llvm::StringLiteral identity_prefix = "falx.identity:";
inline constexpr llvm::StringLiteral captures_prefix = "falx.captures:";

} // namespace falx::frontend
