// Makes code safe that kernels could reach only through a pointer or a virtual call. What would be an error
// in a kernel becomes a failure there, as no kernel may ever come to it.
//
//   void Shape::print() { std::cout << size; }   ->   void Shape::print() { __falx_fail("... std::cout ...");
//   }
#pragma once

#include "frontend/device_roots.hpp"

namespace falx::frontend {

void guard_optional_code(llvm::Module &device, const device_roots &roots, std::string_view architecture);

} // namespace falx::frontend
