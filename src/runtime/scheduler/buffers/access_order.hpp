// The commands that use a buffer: for each stretch of bytes, the last writer and the readers since.
#pragma once

#include "runtime/scheduler/buffers/stretch_map.hpp"
#include "runtime/scheduler/command.hpp"

namespace falx::runtime {

class access_order {
public:
  explicit access_order(size_t bytes) : bytes_(bytes), stretches_(bytes) {}

  // For a reader that would have many writers to follow: a command without an action that follows them, so
  // that this reader and later ones follow only it. It is usually null, and otherwise still to be released.
  command_ptr join_writers(const command &reader, byte_range range);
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

  // The readers of one range of many stretches, which stand here once and not in each stretch.
  struct wide_read {
    byte_range range;
    std::vector<command_ptr> writers; // a reader that follows these follows all writers in the range
    std::vector<command_ptr> readers;
    bool is_written = false;           // since the last reader, so that `writers` follow `readers`
    const device *joined_on = nullptr; // if one of `writers` is a join, which serves no other device
  };

  bool is_wide(byte_range range) const { return wide_ && wide_->range == range; }
  void record_read(const command_ptr &next, byte_range range);
  void end_wide_read();

  size_t bytes_;
  stretch_map<users> stretches_;
  std::unique_ptr<wide_read> wide_;
};

} // namespace falx::runtime
