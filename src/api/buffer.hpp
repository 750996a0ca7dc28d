// What is behind a buffer or an image.
#pragma once

#include "api/failures.hpp"
#include "api/properties.hpp"
#include "api/region.hpp"
#include "runtime/scheduler/sanitizer_notes.hpp"

namespace falx::api {

struct initial_contents {
  const void *address = nullptr;
  bool writable = false;    // commands may work on it in place, and what they write ends up in it
  bool is_own_copy = false; // it is no memory of the program's
  std::shared_ptr<const void> owner;
  bool (*is_shared)(const void *owner) = nullptr;
};

struct buffer_state {
  buffer_state() = default;
  buffer_state(const buffer_state &) = delete;
  buffer_state &operator=(const buffer_state &) = delete;
  // Writes back, and waits for the commands that may use the program's memory.
  ~buffer_state();

  bool writes_back() const;

  runtime::waits_at_end last_to_go;
  std::shared_ptr<buffer_state> parent;
  initial_contents initial;
  std::shared_ptr<runtime::buffer_storage> storage;
  size_t offset = 0;
  size_t bytes = 0;
  api::properties properties;

  bool write_back_wanted = true;
  bool redirected = false; // by set_final_data, to `destination` if there is one
  std::function<void(const void *)> destination;
  native_object made_from;
  const runtime::device *made_on = nullptr;
};

} // namespace falx::api
