#include "runtime/scheduler/postponement.hpp"

#include "runtime/device.hpp"

namespace falx::runtime {
namespace {

struct postponed {
  const device *target;
  std::shared_future<void> end;
};

struct postponed_list {
  std::mutex mutex;
  std::vector<postponed> all;
};

postponed_list &begun() {
  static auto &instance = *new postponed_list;
  return instance;
}

constinit thread_local unsigned starts_under_way = 0;

} // namespace

postponement begin_postponement(const device &target) {
  auto made = std::make_shared<std::promise<void>>();
  const std::scoped_lock lock(begun().mutex);
  std::erase_if(begun().all, [](const postponed &each) {
    return each.end.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  begun().all.push_back({&target, made->get_future()});
  return made;
}

void wait_for_postponements(const device &target) {
  if (starts_under_way > 0 || !blocks_on_pageable_memory(target.facts()) || target.lost_in_fork()) return;
  std::unique_lock lock(begun().mutex);
  const std::vector<postponed> so_far = begun().all;
  lock.unlock();
  for (const postponed &each : so_far)
    if (each.target == &target) each.end.wait();
}

starting_command::starting_command() { ++starts_under_way; }
starting_command::~starting_command() { --starts_under_way; }

} // namespace falx::runtime
