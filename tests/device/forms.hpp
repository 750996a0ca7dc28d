// Runs a kernel in the forms that its launches bring about.
#pragma once

#include <sycl/sycl.hpp>

#include <chrono>
#include <thread>

// Repeats a launch until a variant for it is ordered, and has most likely arrived.
template <class Launch> void settle(sycl::queue &queue, Launch launch) {
  for (int round = 0; round < 10; ++round) launch();
  queue.wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  launch();
  queue.wait();
}
