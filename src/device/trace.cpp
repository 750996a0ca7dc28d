#include "device/trace.hpp"

#include "device/trace_file.hpp"
#include "os/file.hpp"
#include "os/private_descriptors.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <iterator>

namespace falx::trace {
namespace {

constexpr unsigned every_log = devices | scores | calls | kernels | transfers;

std::vector<std::string> words_of(const char *variable) {
  std::string text = os::environment(variable).value_or("");
  for (char &letter : text)
    letter = std::strchr(",;\"'", letter) ? ' ' : static_cast<char>(std::tolower(letter));
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

unsigned named_topics() {
  constexpr std::pair<std::string_view, unsigned> names[] = {{"devices", devices},
                                                             {"scores", devices | scores},
                                                             {"calls", calls},
                                                             {"kernels", kernels},
                                                             {"transfers", transfers},
                                                             {"all", every_log},
                                                             {"-1", every_log},
                                                             {"1", devices | kernels | transfers},
                                                             {"on", devices | kernels | transfers},
                                                             {"2", calls},
                                                             {"0", 0},
                                                             {"off", 0}};
  unsigned chosen = 0;
  for (const std::string &word : words_of("FALX_TRACE")) {
    if (const auto *found = std::ranges::find(names, word, &std::pair<std::string_view, unsigned>::first);
        found != std::end(names))
      chosen |= found->second;
    else
      std::fprintf(stderr,
                   "falx: FALX_TRACE: '%s' is none of devices, scores, calls, kernels, transfers and all.\n",
                   word.c_str());
  }
  return chosen;
}

// DPC++'s variables are masks.
unsigned masked_topics(const char *variable) {
  unsigned chosen = 0;
  for (const std::string &word : words_of(variable)) {
    char *end = nullptr;
    const long mask = std::strtol(word.c_str(), &end, 0);
    if (*end != '\0')
      std::fprintf(stderr, "falx: %s: '%s' is not a number. Use 1, 2 or -1.\n", variable, word.c_str());
    chosen |= mask < 0 ? every_log : (mask & 1 ? devices : 0) | (mask & 2 ? calls : 0);
  }
  return chosen;
}

// Empty for standard error.
std::filesystem::path log_path() {
  const std::optional<std::string> path = os::environment("FALX_TRACE_FILE");
  std::error_code unresolved;
  if (!path) return {};
  // A named pipe's reader would stop after the first line if no writer stayed.
  if (std::filesystem::is_fifo(*path, unresolved)) open(path->c_str(), O_WRONLY | O_CLOEXEC);
  return std::filesystem::absolute(*path, unresolved);
}

// The file is open only meanwhile, as the program may close descriptors and use their numbers again.
bool append_to(const std::filesystem::path &path, std::string_view line) {
  const os::file_descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  return file.get() >= 0 && write(file.get(), line.data(), line.size()) >= 0;
}

thread_local unsigned own_call_depth = 0;

} // namespace

const unsigned topics = named_topics() | masked_topics("SYCL_PI_TRACE") | masked_topics("SYCL_UR_TRACE") |
                        (os::environment(folder_variable) ? records : 0);

void write_line(const std::string &text) {
  static const auto &path = *new std::filesystem::path(log_path());
  static std::atomic<bool> uses_file = !path.empty();
  const std::string line = "falx: " + text + '\n';
  const auto write_to_file = [&] {
    if (!append_to(path, line) && uses_file.exchange(false))
      std::fprintf(stderr, "falx: FALX_TRACE_FILE: cannot write to '%s': %m. The log follows here.\n",
                   path.c_str());
  };
  if (uses_file) os::run_file_action(write_to_file);
  if (!uses_file) std::ignore = write(STDERR_FILENO, line.data(), line.size());
}

own_calls::own_calls() { ++own_call_depth; }
own_calls::~own_calls() { --own_call_depth; }

void note_call(const char *name, uint64_t start, const std::string &arguments, const char *status) {
  if (own_call_depth > 0) return;
  const uint64_t end = os::monotonic_nanoseconds();
  if (on(records)) append({.what = record::call, .start = start, .end = end}, name);
  if (!status) status = std::uncaught_exceptions() > 0 ? "failed" : "ok";
  log(calls, name, '(', arguments, ") -> ", status, " [", end - start, " ns]");
}

} // namespace falx::trace
