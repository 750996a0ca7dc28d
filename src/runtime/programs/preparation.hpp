// Loads and compiles kernels in the background, ahead of their first launch.
#pragma once

#include "runtime/programs/kernel.hpp"

namespace falx::runtime {

// The first time that it is called for a device, it loads the variants of earlier runs. If there were no such
// runs, it compiles the program's first kernels.
void prepare_kernels(device &target);

// For a kernel that has never run before. Programs mostly launch their kernels in the order of the source,
// and templates shuffle that only locally, so this compiles its neighbours.
void guess_kernels_near(const kernel &launched, device &target);

// Whether all that it needs is there, so that it is worth compiling before a launch asks.
bool can_compile(const kernel &code, const device &target);

} // namespace falx::runtime
