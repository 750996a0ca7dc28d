// Tells a person at a terminal what the program is waiting for, once it has waited for two seconds.
#pragma once

#include <memory>
#include <string>

namespace falx::runtime {

// The wait lasts as long as the object. Waits that follow each other closely count as one.
class wait_notice {
public:
  // Without a `purpose`, it does nothing.
  explicit wait_notice(std::string purpose);
  wait_notice(const wait_notice &) = delete;
  wait_notice &operator=(const wait_notice &) = delete;
  ~wait_notice();

private:
  struct timer;
  std::shared_ptr<timer> timer_;
};

} // namespace falx::runtime
