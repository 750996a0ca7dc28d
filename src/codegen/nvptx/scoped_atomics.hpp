// LLVM's NVPTX back end emits every `atomicrmw` as relaxed and device-wide, whatever it says.
//
//   atomicrmw add ptr %p, i32 1 release   ->   fence release
//                                              atom.relaxed.sys.add.u32 ...
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// Puts fences around those with a stronger order, and writes those with system scope as PTX.
void expand_atomic_orders(llvm::Module &module);

// Writes those whose result nothing uses as `red`, for which no thread waits. The driver's linker does not.
void drop_unused_atomic_results(llvm::Module &module);

} // namespace falx::codegen
