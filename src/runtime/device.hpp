// A device as the runtime uses it: one route, with the streams opened on it.
#pragma once

#include "device/executor.hpp"

#include <deque>
#include <mutex>

namespace falx::runtime {

class timeline;
class work_queue;

// Lives until the process ends.
class device {
public:
  device(route path, unsigned index);
  device(const device &) = delete;
  device &operator=(const device &) = delete;
  ~device();

  const device_facts &facts() const { return route_.facts; }
  bool usable() const { return route_.engine != nullptr; }
  const std::string &unusable_reason() const { return route_.unusable_reason; }
  executor &engine() const { return *route_.engine; }

  // Among its back end's routes.
  unsigned index() const { return index_; }
  // "cuda:0", which selects it.
  std::string selector() const;
  // "cuda:0 (NVIDIA H100)", for messages.
  std::string label() const;

  timeline &borrow_timeline();
  void return_timeline(timeline &line);
  // For the copies that the runtime makes on its own account.
  const std::shared_ptr<work_queue> &service_queue();
  // Waits for all work that has reached the device.
  void drain();

private:
  route route_;
  unsigned index_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<timeline>> timelines_;
  std::deque<timeline *> spare_timelines_;
  std::shared_ptr<work_queue> service_queue_;
};

} // namespace falx::runtime
