// Calls of the host's BLAS and LAPACK, as commands.
#pragma once

#include "mkl/sequence.hpp"

#include <shared_mutex>

namespace falx::mkl {

// OpenBLAS ends its threads when the process forks, and a call that is using them then never returns. This
// makes forks wait for as long as its result lives. The library must already be loaded.
[[nodiscard]] std::shared_lock<std::shared_mutex> hold_off_forks();

// `run(member)` calls the library for one of `count` problems, whose largest size is `size`.
void run_members_on_host(const sequence &owner, sycl::handler &group, int64_t count, int64_t size, auto run) {
  // The library spreads a large problem over threads of its own.
  constexpr int64_t largest_for_one_thread = 64;
  const bool in_parallel = size <= largest_for_one_thread;
  run_on_host(owner, group, in_parallel ? count : 1, [=](int64_t first, int64_t end) {
    const auto no_forks = hold_off_forks();
    for (int64_t member = first; member < (in_parallel ? end : count); ++member) run(member);
  });
}

} // namespace falx::mkl
