// Shows the host's linker which SYCL_EXTERNAL functions a file's device code defines and needs.
//
// The host's copy of a kernel is dropped, and with it every reference to what the kernel calls. Without one,
// the linker would leave out the archive member or library whose image has the definition.
#pragma once

#include "frontend/device_code.hpp"

#include <set>

namespace falx::frontend {

class external_symbols {
public:
  void add(const device_code &code);
  // After the host's dead code is gone.
  void write(llvm::Module &host) const;

private:
  std::set<std::string> defined_;
  std::set<std::string> needed_;
};

} // namespace falx::frontend
