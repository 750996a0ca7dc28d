// A bar on standard error, if that is a terminal. It is erased at the end.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace falx::tools {

// Any thread may use it.
class progress_bar {
public:
  progress_bar(size_t steps, std::string unit);
  progress_bar(const progress_bar &) = delete;
  progress_bar &operator=(const progress_bar &) = delete;
  ~progress_bar();

  void step();
  // Writes a line above the bar, also where there is none.
  void print(const std::string &line);

private:
  void draw() const;
  void erase() const;

  std::mutex mutex_;
  const size_t steps_;
  const std::string unit_;
  const bool is_shown_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  size_t done_ = 0;
};

} // namespace falx::tools
