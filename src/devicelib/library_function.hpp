// What the files of the C and C++ library share.
#pragma once

#include <stddef.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding
#include <stdint.h> // NOLINT(modernize-deprecated-headers)

// No out-of-line copy may remain, as code generation turns the intrinsics back into calls of these names.
#define FALX_LIBRARY extern "C" [[gnu::always_inline]]

// The code generator makes it a variable of the work-item.
extern "C" int *__falx_error_number();

namespace falx::devicelib {

// Linux's numbers.
enum error_number : uint8_t { out_of_memory = 12, invalid_argument = 22, out_of_range = 34 };

} // namespace falx::devicelib
