// The order of the passes, which is the same for every target but for what its extension points add.
#pragma once

#include "codegen/pipeline/target.hpp"

namespace falx::codegen {

pass_names pipeline_for(const target &device);

} // namespace falx::codegen
