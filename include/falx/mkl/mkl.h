/* What SYCL programs take from oneMKL's C interface. */
#pragma once

#include "mkl_cblas.h"
#include "mkl_service.h"
