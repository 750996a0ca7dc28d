// Checks the files through which OpenCL drivers register with the loader, which skips bad ones in silence.
#pragma once

#include "device/survey.hpp"

namespace falx::opencl {

void check_icd_files(survey &result);

} // namespace falx::opencl
