// The part of the stand-in OpenCL driver beyond discovery. Its SVM is the host's memory, it does copies and
// fills at once, and it runs no kernels.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

namespace stand_in {

void add_work_functions(cl_icd_dispatch &dispatch);

} // namespace stand_in
