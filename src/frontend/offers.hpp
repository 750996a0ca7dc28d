// Finds the code that kernels of any file could reach through a pointer or a virtual call. It needs no
// annotation, and so may well be only for the host.
#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace falx::frontend {

struct offer {
  std::string name;
  std::string object; // the name of what it is an alias of, or else the same
  bool has_address;   // as opposed to a virtual function, which only tables and calls name
};

// The program's own virtual tables, the virtual functions that it defines for other files, and the functions
// whose address it takes. `imports` are those that are declared SYCL_EXTERNAL.
std::vector<offer> find_offers(const llvm::Module &host, const llvm::StringSet<> &imports);

// Whether the use makes a pointer that code could call through.
bool takes_address(const llvm::Use &use);

} // namespace falx::frontend
