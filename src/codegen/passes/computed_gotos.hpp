// Numbers the labels whose addresses are taken, as a function with such labels can be neither inlined nor run
// on a GPU:
//
//   indirectbr ptr %place, [label %a, label %b]   ->   switch (ptrtoint %place) [1, label %a; 2, label %b]
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

void lower_computed_gotos(llvm::Module &module);

} // namespace falx::codegen
