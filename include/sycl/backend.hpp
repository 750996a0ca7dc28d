// The back ends.
#pragma once

#include <sycl/detail/config.hpp>

FALX_BEGIN_NAMESPACE

// Each has DPC++'s name too.
enum class backend { native_cpu, cuda, ext_oneapi_native_cpu = native_cpu, ext_oneapi_cuda = cuda };

FALX_END_NAMESPACE
