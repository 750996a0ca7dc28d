// The switch for the checks of the plugin and the code generator that are too slow to be always on.
#pragma once

namespace falx {

// Whether FALX_VERIFY_IR asks for LLVM's verifier after each pass. The test suites set it.
bool verifies_each_pass();

} // namespace falx
