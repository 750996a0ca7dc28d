// Lets a debugger's `next` pass a barrier and stay with its work-item. To step over a call, a debugger runs
// until the call returns in the same stack frame. So each suspend point becomes a call that returns when the
// work-item is resumed, and each work-item of a group runs at a depth of its own on the stack.
//
//   if (state == start) { a(); return at_barrier; }        status = 0;
//   b();                                              ->   if (state == start) { a(); status = at_barrier; }
//                                                          suspend(status); // jumps out unless it is 0
//                                                          b();
#pragma once

#include "codegen/cpu/split_regions.hpp"

namespace falx::codegen {

inline constexpr llvm::StringLiteral work_item_function = "falx.work_item";
// Of stack, between the depths of two work-items.
inline constexpr uint64_t work_item_spacing = 16;

// After split-regions. The code of `item` moves to `work_item_function`, which `item` then calls.
void call_at_suspend_points(llvm::Function &item);

} // namespace falx::codegen
