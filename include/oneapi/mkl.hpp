// oneMKL's SYCL interface. docs/onemkl.md lists what there is.
#pragma once

#include <falx/mkl/mkl_cblas.h>
#include <oneapi/mkl/blas.hpp>
#include <oneapi/mkl/dfti.hpp>
#include <oneapi/mkl/lapack.hpp>
#include <oneapi/mkl/rng.hpp>
#include <oneapi/mkl/spblas.hpp>
