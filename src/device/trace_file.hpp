// What a traced process leaves for `falx trace`: records in a mapped file, which outlives a crash.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace falx::trace {

// Each process writes a file there, named by its id.
inline constexpr char folder_variable[] = "FALX_TRACE_FOLDER";

struct record {
  enum kind : uint32_t {
    none,
    process,  // its name; the detail is its MPI rank, if it has one
    call,     // to a back end
    build,    // of a kernel; the detail says whether it was compiled, and why
    queue,    // `id`, with the name of its device; `other` is whether it is in-order
    kernel,   // these four submit the command `id` to the queue `other`, at `start`
    memory,   // a copy, fill or hint that the program asked for
    transfer, // one that a buffer caused, with the reason as its detail
    host_task,
    dependency, // of `id` on `other`
    ran,        // `id`, by the device's clock; `other` is when it went to the device
  };

  kind what = none;
  uint32_t thread = 0;
  uint32_t name_bytes = 0; // the texts follow
  uint32_t detail_bytes = 0;
  uint64_t id = 0;
  uint64_t other = 0;
  uint64_t start = 0; // in nanoseconds on the host's monotonic clock
  uint64_t end = 0;
};

// For a command or a queue; never 0.
uint64_t new_id();

void append(record entry, std::string_view name = {}, std::string_view detail = {});

struct stored_record : record {
  std::string name;
  std::string detail;
};

using byte_reader = std::function<void(uint64_t offset, std::span<char> to)>;
// Returns the offset of the next. What it finds in a gap between records is `none`.
uint64_t read_record(const byte_reader &read, uint64_t offset, stored_record &found);

} // namespace falx::trace
