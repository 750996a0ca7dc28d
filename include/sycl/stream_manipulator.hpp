// The manipulators of sycl::stream. Kernels record them by number.
#pragma once

#include <sycl/detail/config.hpp>

FALX_BEGIN_NAMESPACE

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

#define FALX_MANIPULATOR(name) inline constexpr stream_manipulator name = stream_manipulator::name;
// clang-format off
FALX_MANIPULATOR(flush) FALX_MANIPULATOR(dec) FALX_MANIPULATOR(hex) FALX_MANIPULATOR(oct) FALX_MANIPULATOR(noshowbase)
FALX_MANIPULATOR(showbase) FALX_MANIPULATOR(noshowpos) FALX_MANIPULATOR(showpos) FALX_MANIPULATOR(endl)
FALX_MANIPULATOR(fixed) FALX_MANIPULATOR(scientific) FALX_MANIPULATOR(hexfloat) FALX_MANIPULATOR(defaultfloat)
#undef FALX_MANIPULATOR
    // clang-format on

    FALX_END_NAMESPACE
