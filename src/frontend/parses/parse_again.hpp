// Parses the file that is being compiled once more, with other macros.
#pragma once

#include "frontend/parses/diagnostics.hpp"
#include "frontend/parses/parse_options.hpp"

#include <clang/Frontend/FrontendAction.h>

namespace falx::frontend {

struct parse_result {
  bool succeeded = false;
  bool is_ill_formed = false; // and not only stopped by -Werror
  held_diagnostics diagnostics;
  tested_macros tested;
  std::vector<clang::FileEntryRef> headers; // they become dependencies of the first parse too
  std::string bitcode;                      // unoptimised
};

// The preprocessor of the host's parse. It is null under -E.
clang::Preprocessor *host_preprocessor();

// Whether this is the host's parse, and another will follow that the kernels come from.
bool device_parse_follows(clang::Preprocessor &source);

parse_result parse_to_bitcode(const parse_options &how);

// Runs `action`, which needs only a preprocessor, on the file of `first`.
parse_result preprocess_again(clang::Preprocessor &first, const parse_options &how,
                              clang::FrontendAction &action);

// "with __SYCL_DEVICE_ONLY__ defined", or "for sm_90".
std::string spell(const parse_options &how);

} // namespace falx::frontend
