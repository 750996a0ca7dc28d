// What is behind an accessor or a stream. An accessor has room for one word only, so this counts its own
// references.
#pragma once

#include "api/buffer.hpp"
#include "runtime/scheduler/endless_waits.hpp"

namespace falx::api {

struct accessor_state {
  accessor_state(const region &part, const property_set &given) : part(part), properties(given) {}
  accessor_state(const accessor_state &) = delete;
  accessor_state &operator=(const accessor_state &) = delete;
  ~accessor_state() {
    if (hold) hold->complete();
  }

  void retain() { references.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (--references == 0) delete this;
  }

  std::atomic<unsigned> references{1};
  region part;
  api::properties properties;
  runtime::buffer_use use; // without storage for a local accessor

  bool for_host = false;
  api::properties buffer_properties;
  std::weak_ptr<buffer_state> source;

  std::shared_ptr<stream_record> records; // of a stream
  std::unique_ptr<const image_description> image;

  // A host accessor keeps its buffer from writing back, and holds up conflicting commands.
  std::shared_ptr<void> buffer;
  runtime::command_ptr hold;
  std::optional<runtime::live_host_accessor> listed;
};

// Null for a default-constructed accessor.
inline accessor_state *accessor_in(uint64_t host_state) {
  return reinterpret_cast<accessor_state *>(host_state & ~accessor_slot::placeholder);
}

// Owns a reference. It is never null.
class accessor_ref {
public:
  explicit accessor_ref(accessor_state &state) : state_(&state) { state.retain(); }
  accessor_ref(const accessor_ref &other) noexcept : accessor_ref(*other.state_) {}
  accessor_ref &operator=(accessor_ref other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~accessor_ref() { state_->release(); }

  accessor_state *get() const { return state_; }
  accessor_state *operator->() const { return state_; }

private:
  accessor_state *state_;
};

} // namespace falx::api
