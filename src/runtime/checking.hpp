// Whether the program runs under `falx check`, and what it tells that tool.
#pragma once

#include <atomic>
#include <cstdint>

namespace falx::runtime {

// Set by `falx check`, to a file that holds a check_tally.
inline constexpr char tally_variable[] = "FALX_CHECK";

bool is_checked();

// All processes of the program count in one mapped file, which outlives a crash.
struct check_tally {
  using counter = std::atomic<uint64_t>;

  counter processes, kernels, launches, transfers, allocations;
  counter findings, findings_without_lines;
  counter refused_watchpoints, processes_with_mpi;
  counter endless_waits; // for which the checker ended a process
  counter leak_checks;
};

// That of the file which the variable names.
check_tally &tally();

} // namespace falx::runtime
