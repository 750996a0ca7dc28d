// Where the host's code makes a call or an access.
#pragma once

#include "os/call_stack.hpp"

namespace falx::check {

// A call stack. Equal stacks are one object, which lasts until the process ends.
class place {
public:
  static const place &here(os::interruption by = {});

  // The innermost position in the program's own files, as "blur.cpp:44", or without debug information its
  // function. The first call starts a process.
  const std::string &spell() const;
  bool has_line() const;
  // Which knows that the CPU's device memory is the host's.
  bool is_within_onemkl() const;

private:
  const std::vector<uintptr_t> *calls_ = nullptr;
  mutable std::string text_;
};

} // namespace falx::check
