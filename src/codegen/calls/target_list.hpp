// The call targets of a kernel, as its module holds them from link-call-targets to dispatch-calls.
//
//   @falx.call_targets = appending global [{ptr @address_of_f, ptr @f}, {ptr @address_of_table, ptr @words}]
//
// A variable that is only declared stands for each host address, so that LLVM can tell them apart and reads
// nothing there. A table's words have a !type for each address point.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

inline constexpr llvm::StringLiteral target_list = "falx.call_targets";
// The metadata of an address, with its offset in the argument block. With a second number, that place holds
// another address, from which this one is that many bytes away.
inline constexpr llvm::StringLiteral host_address_note = "falx.host_address";
// Of a table's words, for each cast_result: its four numbers.
inline constexpr llvm::StringLiteral cast_note = "falx.cast";
// The metadata of a variable of which each work-item has its own copy.
inline constexpr llvm::StringLiteral private_note = "falx.private";

} // namespace falx::codegen
