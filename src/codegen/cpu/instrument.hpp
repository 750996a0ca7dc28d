// Has a work-item tell the runtime's checker of its accesses and barriers.
//
//   *p = 1;   ->   *__falx_check_access(__falx_check_find(origin of p), p, 4, site) = 1;
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Keeps the calls that only the checker cares for from being inlined away. Run it before the builtins are
// linked.
void keep_checker_notes(llvm::Module &module);

// `item` is flattened and not optimised, so it still does all that its source says. It needs flattening
// again. Returns the text for check::notes_symbol.
std::string instrument(kernel_module &kernel, llvm::Function &item, const codegen_request &request,
                       uint64_t static_local_bytes);

} // namespace falx::codegen
