// The transforms, with the names that oneMKL's C interface has for their settings.
#pragma once

#include <oneapi/mkl/dft.hpp>

using DFTI_CONFIG_VALUE = oneapi::mkl::dft::config_value;

#define FALX_MKL_DFTI(name) inline constexpr DFTI_CONFIG_VALUE DFTI_##name = DFTI_CONFIG_VALUE::name;
FALX_MKL_DFT_VALUES(FALX_MKL_DFTI)
#undef FALX_MKL_DFTI
