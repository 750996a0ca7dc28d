// Finds where device code starts in a host module.
#pragma once

#include "abi/image.hpp"
#include "frontend/offers.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

namespace falx::frontend {

struct kernel_attribute {
  std::string name;
  attribute_value value;
};

// What the annotations say of a function.
struct function_notes {
  std::vector<kernel_attribute> attributes;
  std::vector<kernel_attribute> properties;
  bool calls_kernel = false;
  bool only_stores_halves = false;
  std::string identity; // of a kernel entry
  std::string captures;
};

// What host code knows a kernel by.
struct host_kernel {
  llvm::Function *entry;
  llvm::Constant *name_tag;
};

// Of a function and all that it calls.
struct function_needs {
  aspect_set aspects;
  std::set<uint32_t> constants;
};

struct host_target {
  call_target target;
  llvm::Constant *address = nullptr;
};

struct device_roots {
  llvm::MapVector<llvm::Function *, kernel_description> kernels;
  llvm::SetVector<llvm::Function *> externals;
  llvm::SmallVector<llvm::GlobalAlias *> external_aliases; // the other names of constructors and destructors
  llvm::StringSet<> imports;                               // declared SYCL_EXTERNAL, and defined elsewhere
  llvm::StringMap<function_notes> notes;                   // by symbol
  llvm::SmallVector<host_kernel> on_host;                  // one for each kernel
  std::vector<offer> offers;

  // The specialization constants and device_globals, by their host variables.
  llvm::MapVector<llvm::Constant *, constant_description> constants;
  std::vector<uint32_t> constants_of_exports;
  std::vector<std::string> mismatches;   // errors, where captures differ from the host's
  llvm::StringMap<function_needs> needs; // by symbol, where there are any

  std::vector<host_target> call_targets;
  llvm::StringMap<uint32_t> call_target_positions; // by name
  call_needs calls_of_exports;

  bool has_only_offers() const { return kernels.empty() && externals.empty(); }
  bool empty() const { return has_only_offers() && offers.empty(); }
};

// Removes Falx's annotations from the module, so that they keep no host code alive. The name tags of other
// files' kernels become declarations.
device_roots take_device_roots(llvm::Module &host);

// The same for another parse of the file, which `how` describes. Of the kernels, it has those that the host's
// parse has too.
device_roots take_matching_roots(llvm::Module &other_parse, const device_roots &of_host,
                                 const std::string &how);

// Leaves the host the kernels that only its own parse has.
void remove_matched_roots(device_roots &of_host, const device_roots &matched);

} // namespace falx::frontend
