// A failed assertion in a kernel ends the program, on every device.
#include "device_test.hpp"

#include <csignal>

DEVICE_SUITE(assertions);

TEST_P(assertions, a_failure_prints_its_text_and_aborts) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto limit = shared<int>(1, 1);
  const auto run = [&] { queue.single_task([at = limit.data()] { assert(*at > 0); }).wait(); };
  run();
  limit[0] = 0;
  EXPECT_EXIT(run(), testing::KilledBySignal(SIGABRT),
              "assertions.cpp:[0-9]+: .*Assertion `\\*at > 0. failed");
}
