// Describes an image's call targets as in abi/call_targets.hpp, and gives them their symbols.
//
//   store @f, %pointer          ->   store @f.falx.address., %pointer
//   @table = constant [...]     ->   @table.falx.address. = external constant
//                                    define @f.falx.function.(...) { call @f(...) }
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

// Marks the functions in which the code generator adds a failure, for an unknown target or a full stack.
void mark_fallible_calls(llvm::Module &device, const device_roots &roots);

// It adds to the targets that `roots` have from an earlier parse. `device` was extracted from `source`, which
// is `host` unless it is another parse.
void describe_call_targets(llvm::Module &host, const llvm::Module &source, llvm::Module &device,
                           device_roots &roots);

// Makes those symbols the image's own.
void add_salt(llvm::Module &device, llvm::StringRef salt);

} // namespace falx::frontend
