// The commands that use a buffer: for each stretch of bytes, the last writer and the readers since.
#pragma once

#include "runtime/scheduler/buffers/stretch_map.hpp"
#include "runtime/scheduler/command.hpp"

namespace falx::runtime {

class access_order {
public:
  explicit access_order(size_t bytes) : bytes_(bytes), stretches_(bytes) {}

  // Makes `next` rely on the commands that it conflicts with.
  void follow(command &next, byte_range range, bool writes) const;
  void record(const command_ptr &next, byte_range range, bool writes);

  std::vector<command_ptr> unfinished() const;
  bool has_writer_on_hold() const;

private:
  struct users {
    bool are_finished() const;

    command_ptr writer;
    std::vector<command_ptr> readers;
  };

  size_t bytes_;
  stretch_map<users> stretches_;
};

} // namespace falx::runtime
