// Copies the device code out of a host module.
#pragma once

#include "frontend/device_roots.hpp"

#include <memory>

namespace falx::frontend {

// The result holds the roots and what they reach on a device, normalised. Only the roots are visible in it.
// `architecture` is empty for portable code.
std::unique_ptr<llvm::Module> extract_device_code(const llvm::Module &host, const device_roots &roots,
                                                  std::string_view architecture);

// Adds a function that other files see, and that only calls this one.
void export_as(llvm::Function &function, const llvm::Twine &name);

// For device code that has lost roots or calls since.
void remove_unreachable_code(llvm::Module &device, const device_roots &roots);

} // namespace falx::frontend
