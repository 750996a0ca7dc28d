#include "codegen/cpu/named_traps.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/debug_positions.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace falx::codegen {

using namespace llvm;

void name_traps(Module &module, const kernel_description &kernel) {
  for (CallInst *trap : calls_of(module, "llvm.trap")) {
    std::string text = formatv("falx: kernel '{0}' ({1}) has trapped", kernel.name, kernel.source);
    if (const DILocation *where = own_position(trap->getDebugLoc()); where && where->getLine() != 0)
      text += formatv(" at {0}:{1}", sys::path::filename(where->getFilename()), where->getLine());
    text += ". It has aborted, or used a null pointer.\n";
    IRBuilder<> builder(trap);
    call_named(
        builder, "write", builder.getInt64Ty(),
        {builder.getInt32(STDERR_FILENO), builder.CreateGlobalString(text), builder.getInt64(text.size())});
  }
}

} // namespace falx::codegen
