// The transforms, with the names that oneMKL's C interface has for their settings.
#pragma once

#include <oneapi/mkl/dft.hpp>

using DFTI_CONFIG_VALUE = oneapi::mkl::dft::config_value;

#define FALX_MKL_DFTI(name) inline constexpr DFTI_CONFIG_VALUE DFTI_##name = DFTI_CONFIG_VALUE::name
FALX_MKL_DFTI(COMMITTED);
FALX_MKL_DFTI(UNCOMMITTED);
FALX_MKL_DFTI(COMPLEX_COMPLEX);
FALX_MKL_DFTI(REAL_REAL);
FALX_MKL_DFTI(INPLACE);
FALX_MKL_DFTI(NOT_INPLACE);
FALX_MKL_DFTI(ALLOW);
FALX_MKL_DFTI(AVOID);
#undef FALX_MKL_DFTI
