// Which processors the process and its threads may run on.
#pragma once

#include <vector>

namespace falx::os {

// Those that taskset, a control group or an MPI launcher gave the process, as of the first call. OpenMP's
// pinning of threads to some of them does not count.
const std::vector<unsigned> &allowed_processors();

// While one lives, its thread may run on just these processors, and so may the threads that it starts.
class scoped_affinity {
public:
  explicit scoped_affinity(const std::vector<unsigned> &processors);
  scoped_affinity(const scoped_affinity &) = delete;
  scoped_affinity &operator=(const scoped_affinity &) = delete;
  ~scoped_affinity();

private:
  std::vector<unsigned> earlier_; // empty if they were the same
};

} // namespace falx::os
