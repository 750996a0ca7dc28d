// Gives this_id and this_item their answer in a range kernel, where a thread may run many work-items:
//
//   body(context, x, y, z) { ... __falx_global_id(1) ... }   ->   body(context, x, y, z) { ... y ... }
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

void define_range_ids(llvm::Module &module);

} // namespace falx::codegen
