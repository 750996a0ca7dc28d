// Reads off a launch what its code may assume.
#pragma once

#include "runtime/programs/kernel_launch.hpp"
#include "runtime/programs/launch_facts.hpp"

namespace falx::runtime {

launch_facts facts_of(const device &target, const kernel_launch &launch);
// For the same launch with promoted `arguments`.
launch_facts facts_of(const device &target, const kernel_launch &launch, const argument_block &arguments,
                      const promotion_plan &plan);

} // namespace falx::runtime
