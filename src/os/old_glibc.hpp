// What Falx uses of glibc 2.30 and 2.34, for the older ones that clusters run. The build includes it where
// needed.
#pragma once

#include <dirent.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#if !__GLIBC_PREREQ(2, 30)
static inline pid_t gettid() { return static_cast<pid_t>(syscall(SYS_gettid)); }
#endif

#if !__GLIBC_PREREQ(2, 34)
#define CLOSE_RANGE_UNSHARE (1U << 1)

static inline int close_range(unsigned first, unsigned last, int flags) {
  constexpr long number = 436; // on every architecture; older kernels answer ENOSYS
  return static_cast<int>(syscall(number, first, last, flags));
}

// Closes those that are open now. The thread may have a table of its own.
static inline int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int first) {
  DIR *open = opendir("/proc/thread-self/fd");
  if (!open) return errno;
  while (const dirent *entry = readdir(open))
    if (const int number = std::atoi(entry->d_name); number >= first && number != dirfd(open))
      posix_spawn_file_actions_addclose(actions, number);
  return closedir(open);
}
#endif
