// Runs a random kernel as plain host code, to tell what it must compute.
#pragma once

#include "generated/kernel_interface.hpp"

namespace generated::oracle {

// Returns the sum of the work-items' terms.
double run(const kernel_entry &kernel, const arguments &given);

// The rest is for the work-item that is running.

enum class scope { sub_group, work_group };

void barrier(scope among);

// Lets the other work-items of the group run.
void yield();

// While it lives, the work-items of a group can read each other's values. All of them make one together.
class exchange {
public:
  exchange(scope among, const void *value);
  exchange(const exchange &) = delete;
  exchange &operator=(const exchange &) = delete;
  ~exchange();

  u32 own() const { return own_; }
  u32 count() const { return count_; }
  template <class T> T value_of(u32 index) const { return *static_cast<const T *>(values_[index]); }

private:
  scope among_;
  u32 own_, count_;
  const void *const *values_;
};

} // namespace generated::oracle
