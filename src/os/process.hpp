// Helper processes, and the messages exchanged with them. Failures are std::system_error.
#pragma once

#include "os/file.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace falx::os {

// Length-prefixed messages of up to 4 GiB over a socket. Both fail when the other end has gone.
bool send_message(int socket, std::string_view message);
std::optional<std::string> receive_message(int socket);

// As exec takes them. They point into `command`.
std::vector<char *> argument_pointers(const std::vector<std::string> &command);

// A child whose standard input is a socket to its parent, which carries messages both ways.
// It is expected to end when that socket closes.
class helper_process {
public:
  explicit helper_process(const std::vector<std::string> &command);
  helper_process(const helper_process &) = delete;
  helper_process &operator=(const helper_process &) = delete;
  ~helper_process() { stop(); }

  int socket() const { return socket_.get(); }
  // Whether the child sent something, or ended, in time.
  bool answers_within(std::chrono::milliseconds limit) const;
  void kill() const;
  // Waits for the child, and says how it ended.
  std::string stop();

private:
  file_descriptor socket_;
  int id_ = 0;
};

// Runs a program from the search path, and returns its standard output however it ends.
std::string output_of(const std::vector<std::string> &command);

// Runs a program from the search path, and returns its exit status as a shell does. Meanwhile, the signals
// that would end this process go to the program.
int run_to_end(const std::vector<std::string> &command);

// Replaces this process. Returns only by throwing.
[[noreturn]] void execute(const std::vector<std::string> &command);

} // namespace falx::os
