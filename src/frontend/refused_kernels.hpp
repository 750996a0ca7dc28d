// Explains why the headers refuse a kernel: it is no function object, is mutable, or has the wrong
// parameters.
#pragma once

#include <clang/Sema/Sema.h>

namespace falx::frontend {

// `refusal` is an instance of sycl::detail::refuse_kernel, which Clang is instantiating.
void explain_refusal(clang::Sema &compiler, const clang::FunctionDecl &refusal);

} // namespace falx::frontend
