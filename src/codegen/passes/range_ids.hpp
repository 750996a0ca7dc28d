// Answers the free function queries in a range kernel, where a thread may run many work-items:
//
//   body(context, x, y, z) { ... __falx_global_id(1) ... }   ->   body(context, x, y, z) { ... y ... }
//
// Work-groups are the tiles of the range. With `items_are_alone`, each is one work-item.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

void define_range_ids(llvm::Module &module, bool items_are_alone);

} // namespace falx::codegen
