// The calling thread's stack, and the files that its addresses belong to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace falx::os {

// Where a signal came: at an instruction that faulted, or just after one that was watched.
struct interruption {
  uintptr_t address = 0;
  bool is_after = false;
};

// An address within each call, innermost first. In a signal handler, it starts at the interruption.
std::vector<uintptr_t> call_stack(interruption by = {});

struct file_address {
  std::string file;
  uintptr_t address; // as the file's own symbols have it
};
std::optional<file_address> in_its_file(uintptr_t address);

// Whether it is code of this binary, of the C library or of the loader. A signal handler may ask.
bool is_runtime_code(uintptr_t address);

} // namespace falx::os
