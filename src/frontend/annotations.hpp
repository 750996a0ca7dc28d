// The annotations through which the headers and the plugin's two stages talk to each other.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace falx::frontend {

// On `template <class Name, class UserFunctor, ...> void entry(const Functor &)`.
inline constexpr llvm::StringLiteral kernel_annotation = "falx.kernel";
// SYCL_EXTERNAL.
inline constexpr llvm::StringLiteral external_annotation = "falx.external";
// On classes that begin with an accessor_slot. A local accessor's first template argument is its dimensions.
inline constexpr llvm::StringLiteral buffer_accessor_annotation = "falx.buffer_accessor";
inline constexpr llvm::StringLiteral local_accessor_annotation = "falx.local_accessor";
// Added to each kernel by the AST stage; a kernel_description follows the prefix.
inline constexpr llvm::StringLiteral description_prefix = "falx.description:";

} // namespace falx::frontend
