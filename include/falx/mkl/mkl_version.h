/* The release of oneMKL whose interface Falx follows. */
#pragma once

#define __INTEL_MKL__ 2025
#define __INTEL_MKL_MINOR__ 0
#define __INTEL_MKL_UPDATE__ 0
#define INTEL_MKL_VERSION 20250000
