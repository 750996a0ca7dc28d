/* What SYCL programs take from oneMKL's C interface. Falx has none of its routines for the host. */
#pragma once

#include "mkl_service.h"
