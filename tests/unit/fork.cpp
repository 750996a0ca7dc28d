// Which forks wait for the runtime's threads.
#include "os/fork.hpp"

#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace falx::os;

struct briefly_busy final : thread_owner {
  briefly_busy() { enlist(); }
  bool try_freeze() override { return ++attempts == 3; }
  void thaw() override {}
  void forget_threads() override {}

  int attempts = 0;
};

// Owners and exemptions last as long as the process, so this runs in one of its own.
[[noreturn]] void fork_and_report(const void *exempt) {
  const briefly_busy owner;
  exempt_forks_of(exempt);
  if (fork() == 0) _exit(forks.lost_work);
  int status = -1;
  wait(&status);
  std::fprintf(stderr, "%d attempts, lost work: %d", owner.attempts, WEXITSTATUS(status));
  _exit(0);
}

TEST(forks, wait_until_threads_are_at_rest) {
  EXPECT_EXIT(fork_and_report(nullptr), testing::ExitedWithCode(0), "3 attempts, lost work: 0");
}

TEST(forks, of_an_exempt_library_wait_for_nothing) {
  EXPECT_EXIT(fork_and_report(reinterpret_cast<const void *>(&fork_and_report)), testing::ExitedWithCode(0),
              "0 attempts, lost work: 1");
}

} // namespace
