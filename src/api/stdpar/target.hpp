// The device that the parallel algorithms of this process use.
#pragma once

#include "api/context.hpp"

namespace falx::api::stdpar {

struct target {
  runtime::device *device = nullptr; // null if there is none
  std::string absence;               // and then why
  context_ptr context;
  bool is_host = false; // it is the processor, and reaches all memory
  memory_kind heap_kind = memory_kind::shared;
  uint64_t heap_limit = 0;           // of bytes
  bool sees_frees = false;           // the process's `free` is libfalx_stdpar's
  std::optional<uint64_t> threshold; // FALX_STDPAR_THRESHOLD
};

// Chooses it at the first call.
const target &chosen_target();
// Null until that is done.
const target *target_if_chosen();

// Whether `free` reaches falx_stdpar_free is found by trying.
void note_free(const void *memory);

} // namespace falx::api::stdpar
