// The names of the passes that several targets run.
#pragma once

#include "codegen/pipeline/target.hpp"

namespace falx::codegen {

std::vector<pass> shared_passes(target &device);

} // namespace falx::codegen
