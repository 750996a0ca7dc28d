// SYCL with OpenCL's own header.
#pragma once

#include <sycl/sycl.hpp>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
