// Answers the runtime's compile requests, which come on standard input.
#pragma once

namespace falx::codegen {

// Returns when the runtime has gone.
void serve();

} // namespace falx::codegen
