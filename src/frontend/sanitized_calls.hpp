// Under ThreadSanitizer or MemorySanitizer, tells libfalx where each call of it begins and ends, as it is not
// instrumented itself. Other programs pay nothing.
//
//   falx_queue_wait(queue)   ─►   was = falx_sanitizer_enter_library("falx_queue_wait", queue)
//                                 falx_queue_wait(queue)
//                                 falx_sanitizer_leave_library("falx_queue_wait", queue, was)
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

void bracket_library_calls(llvm::Module &host);

} // namespace falx::frontend
