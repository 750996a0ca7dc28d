// Each call of each mock driver fails in turn, once or until the end of the work. The program must hear
// of it, and must neither hang, leak device memory, nor lose a buffer's contents.
#include "drivers/mock_faults.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <map>
#include <unordered_set>

namespace {

constexpr size_t slots = 8, slot_size = 2048, size = slots * slot_size;
constexpr int initial = 7, unwritten = -1;

std::unordered_set<sycl::device> gpus_in_use;

// Each step writes its number into a slot of one buffer. Kernels, which mocks do not run, move all of it.
class workload {
public:
  // Returns what is wrong.
  std::string run() {
    std::vector<int> contents(size, initial), duplicate(size, unwritten);
    {
      sycl::buffer values(contents), copy(duplicate);
      attempt([&] { use_devices(values, copy); });
      mock::fail_when(nullptr);
      for (sycl::queue &each : queues_) attempt([&] { each.wait_and_throw(); });
    }
    for (size_t index = 0; index < size; ++index) {
      const auto slot = static_cast<int>(index / slot_size);
      if (contents[index] != slot && (contents[index] != initial || certain_[slot] || errors_ == 0))
        return "slot " + std::to_string(slot) + " holds " + std::to_string(contents[index]);
      if (duplicate[index] != slot && duplicate[index] != initial &&
          (duplicate[index] != unwritten || errors_ == 0))
        return "its copy holds " + std::to_string(duplicate[index]);
    }
    return "";
  }

  int errors() const { return errors_; }

private:
  template <class Action> bool attempt(Action action) {
    try {
      action();
      return true;
    } catch (const sycl::exception &) {
      return ++errors_, false;
    }
  }

  template <class Build> bool submit(sycl::queue &queue, Build build) {
    return attempt([&] { queue.submit(build); });
  }

  bool write(sycl::queue &queue, sycl::buffer<int> &values, int slot) {
    submit(queue, [&](sycl::handler &group) {
      group.parallel_for(size, [all = sycl::accessor(values, group)](size_t i) { all[i] = all[i]; });
    });
    return submit(queue, [&](sycl::handler &group) {
      group.fill(sycl::accessor(values, group, sycl::range(slot_size), sycl::id(slot * slot_size),
                                sycl::write_only, sycl::no_init),
                 slot);
    });
  }

  void write_on_host(sycl::queue &queue, sycl::buffer<int> &values, int slot) {
    submit(queue, [&](sycl::handler &group) {
      group.host_task([this, slot, all = sycl::accessor(values, group, sycl::read_write_host_task)] {
        std::fill_n(&all[slot * slot_size], slot_size, slot);
        certain_[slot] = true;
      });
    });
  }

  void use_usm(sycl::queue &queue) {
    int *memory = sycl::malloc_shared<int>(size, queue);
    if (!memory) return;
    attempt([&] {
      const sycl::event summed =
          queue.parallel_for(size, sycl::reduction(memory, sycl::plus<>()), [](auto, auto &sum) { ++sum; });
      queue.prefetch(memory, size, summed).get_profiling_info<sycl::info::event_profiling::command_end>();
      queue.memset(memory, 0, size).get_info<sycl::info::event::command_execution_status>();
    });
    sycl::free(memory, queue);
  }

  void use_devices(sycl::buffer<int> &values, sycl::buffer<int> &copy) {
    const std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
    if (gpus.size() < 2) throw sycl::exception(sycl::errc::runtime, "the survey has failed");
    const auto count = [this](const sycl::exception_list &errors) { errors_ += errors.size(); };
    queues_ = {sycl::queue(gpus[0], count),
               sycl::queue(gpus[1], count, sycl::property::queue::enable_profiling{})};
    gpus_in_use.insert(gpus.begin(), gpus.end());
    sycl::queue &first = queues_[0], &second = queues_[1];
    certain_[0] = write(first, values, 0);
    write(second, values, 1);
    attempt([&] { use_usm(second); });

    // These start later, on other threads.
    std::promise<void> gate;
    submit(first, [&](sycl::handler &group) {
      group.host_task([open = gate.get_future().share(),
                       all = sycl::accessor(values, group, sycl::read_write_host_task)] { open.wait(); });
    });
    write(first, values, 2);
    write_on_host(second, values, 3);
    write(second, values, 4);
    submit(first, [&](sycl::handler &group) {
      group.copy(sycl::accessor(values, group, sycl::read_only),
                 sycl::accessor(copy, group, sycl::write_only, sycl::no_init));
    });
    write(first, values, 5);
    gate.set_value();

    certain_[6] = attempt([&] { std::fill_n(&sycl::host_accessor(values)[6 * slot_size], slot_size, 6); });
    write(second, values, 7);
    for (sycl::queue &each : queues_) attempt([&] { each.wait(); });
  }

  std::atomic<int> errors_{0};
  std::array<std::atomic<bool>, slots> certain_{};
  std::vector<sycl::queue> queues_;
};

// In a new process, so that discovery and exit take part.
template <class Body> std::string in_child(Body body) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  const falx::os::file_descriptor own(ends[0]);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    std::ignore = std::freopen("/dev/null", "w", stderr);
    falx::os::send_message(ends[1], body());
    std::exit(0);
  }
  close(ends[1]);
  const std::string said = falx::os::receive_message(own.get()).value_or("");
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 ? said : "it ended with the status " + std::to_string(status);
}

using call_counts = std::map<std::string, int>;

call_counts count_calls(const char *cache) {
  std::istringstream calls(in_child([&] {
    setenv("FALX_CACHE_DIR", cache, 1);
    setenv("FALX_SPECULATE", "0", 1);
    std::string names;
    mock::fail_when([&](const std::string &function) { return names += function + ' ', false; });
    workload clean;
    const std::string wrong = clean.run();
    return wrong.empty() && clean.errors() == 0 ? names : "";
  }));
  call_counts counts;
  for (std::string name; calls >> name;) ++counts[name];
  return counts;
}

bool leaks() {
  // A request that cannot be met makes a GPU give back the memory that it keeps for reuse.
  for (const sycl::device &gpu : gpus_in_use)
    if (gpu.get_backend() != sycl::backend::opencl)
      sycl::aligned_alloc_device(4096, gpu.get_info<sycl::info::device::global_mem_size>(), sycl::queue(gpu));
  const std::vector<size_t> sizes = mock::live_allocation_sizes();
  return std::any_of(sizes.begin(), sizes.end(),
                     [](size_t bytes) { return bytes - size * sizeof(int) < 8192; });
}

std::string run_with_fault(const char *cache, const std::string &failing, int occurrence, bool lasting) {
  return in_child([&]() -> std::string {
    setenv("FALX_CACHE_DIR", cache, 1);
    setenv("FALX_SPECULATE", "0", 1);
    mock::fail_when([&, seen = 0](const std::string &function) mutable {
      seen += function == failing;
      return lasting ? seen >= occurrence : seen == occurrence && function == failing;
    });
    if (std::string wrong = workload().run(); !wrong.empty()) return wrong;
    if (std::string wrong = workload().run(); !wrong.empty()) return "afterwards, " + wrong;
    // The last owner of a buffer may be a thread that is just leaving its host task.
    for (int attempt = 0; attempt < 1000; ++attempt, usleep(1000))
      if (!leaks()) return "";
    return "it leaks";
  });
}

class failing_calls : public testing::TestWithParam<const char *> {};

TEST_P(failing_calls, leave_buffers_whole) {
  setenv("ONEAPI_DEVICE_SELECTOR", (std::string(GetParam()) + ":*").c_str(), 1);
  setenv("FALX_SPECIALIZE", "0", 1);
  const falx::os::temporary_folder warm;
  constexpr char no_cache[] = "/dev/null/none";
  const call_counts when_compiling = count_calls(warm.path().c_str());
  const call_counts usual = count_calls(warm.path().c_str());
  ASSERT_GT(usual.size(), 10U);
  for (const auto &[function, count] : when_compiling) {
    const bool compiles = usual.count(function) == 0;
    for (int occurrence = 1; occurrence <= (compiles ? 1 : usual.at(function)); ++occurrence)
      for (const bool lasting : {false, true})
        ASSERT_EQ(run_with_fault(compiles ? no_cache : warm.path().c_str(), function, occurrence, lasting),
                  "")
            << "call " << occurrence << " of " << function << (lasting ? " and all after it" : "");
  }
}

INSTANTIATE_TEST_SUITE_P(, failing_calls, testing::Values(FALX_MOCKS),
                         [](const auto &each) { return std::string(each.param); });
#ifdef FALX_LEVEL_ZERO_MOCK
INSTANTIATE_TEST_SUITE_P(level_zero, failing_calls, testing::Values("level_zero"));
#endif

} // namespace
