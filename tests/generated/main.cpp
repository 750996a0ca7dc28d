// Runs random kernels on the default device, compares each with the host, and prints lines for running.py:
//   starts KERNEL
//   launches KERNEL LAUNCH
//   awaits KERNEL                         while its specialised variant is compiled
//   digests KERNEL LAUNCH NAME=HASH...    of floating-point results, at the first launch and at each change
//   fails KERNEL WHY
//   ends KERNEL
// usage: PROGRAM [--specialise] [--timeout=SECONDS] [KERNEL...]
#include "generated/kernel_launches.hpp"
#include "generated/kernel_memory.hpp"

#include <fstream>
#include <numeric>
#include <set>
#include <sstream>
#include <thread>

namespace generated {
namespace {

// The runtime compiles a variant for a launch's captures once it has seen them this many times in a row.
constexpr int launches_until_specialised = 8;

struct options {
  bool specialise = false;
  unsigned timeout = 0; // for each kernel, after which SIGALRM ends the program
  std::set<int> kernels;
};

template <class T> [[noreturn]] void differs(const char *what, size_t index, T found, T expected) {
  std::ostringstream text;
  text.precision(17);
  text << what << '[' << index << "] is " << found << ", not " << expected;
  throw std::runtime_error(text.str());
}

void expect_near(const char *what, size_t index, double found, double expected, double tolerance) {
  if (!(std::abs(found - expected) <= tolerance * expected)) differs(what, index, found, expected);
}

void compare(const outputs &found, const outputs &expected) {
  for (u32 i = 0; i < words; ++i)
    if (found.out[i] != expected.out[i]) differs("out", i, found.out[i], expected.out[i]);
  for (u32 i = 0; i < most_items; ++i) {
    if (fold(found.records[i]) != fold(expected.records[i]))
      differs("the hash of records", i, fold(found.records[i]), fold(expected.records[i]));
    expect_near("stable_float", i, found.results[i].stable_float, expected.results[i].stable_float, 1e-4);
    expect_near("stable_double", i, found.results[i].stable_double, expected.results[i].stable_double, 1e-12);
  }
  expect_near("total", 0, *found.total, *expected.total, 1e-3);
}

std::string digests_of(const outputs &found) {
  std::ostringstream text;
  const auto add = [&](const char *name, auto member) {
    u64 hash = 0;
    for (u32 i = 0; i < most_items; ++i)
      hash = (hash ^ hash >> 31) * 33 + sycl::bit_cast<u64>(found.results[i].*member);
    text << name << '=' << std::hex << hash << ' ';
  };
  add("float_trail", &real_results::float_trail);
  add("double_trail", &real_results::double_trail);
  add("half_trail", &real_results::half_trail);
  add("stable_float", &real_results::stable_float);
  add("stable_double", &real_results::stable_double);
  text << "total=" << sycl::bit_cast<u32>(*found.total);
  return text.str();
}

// Only the trace tells when the background has compiled the variant.
void await_variant(int number) {
  const char *path = std::getenv("FALX_TRACE_FILE");
  if (!path) throw std::runtime_error("--specialise needs FALX_TRACE=kernels and FALX_TRACE_FILE");
  const std::string name = "random_kernel<" + std::to_string(number) + ">";
  std::printf("awaits %d\n", number);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    std::ifstream trace(path);
    for (std::string line; std::getline(trace, line);)
      if (line.find(name) != line.npos && line.find("this range") != line.npos) return;
  }
}

class tester {
public:
  void run(const kernel_entry &kernel, bool specialise) {
    run_on_host(kernel);
    std::string last;
    const int launches = specialise ? launches_until_specialised + 1 : 2;
    for (int launch = 1; launch <= launches; ++launch) {
      if (launch > launches_until_specialised) await_variant(kernel.number);
      std::printf("launches %d %d\n", kernel.number, launch);
      run_on_device(kernel);
      compare(found_, expected_);
      if (const std::string digests = digests_of(found_); std::exchange(last, digests) != digests)
        std::printf("digests %d %d %s\n", kernel.number, launch, digests.c_str());
    }
  }

private:
  void run_on_host(const kernel_entry &kernel) {
    double total = oracle::run(kernel, expected_.prepare(inputs_, kernel.captured));
    if (kernel.target == reduction_into::buffer)
      total = std::accumulate(inputs_.float_in, inputs_.float_in + kernel.shape.items(), total);
    if (kernel.target != reduction_into::nothing) *expected_.total = total;
  }

  void run_on_device(const kernel_entry &kernel) {
    const arguments given = found_.prepare(inputs_, kernel.captured);
    float total = 0;
    {
      reduction_memory memory{found_.total, {&total, 1}, extra_terms_};
      queue_.submit([&](sycl::handler &group) { kernel.submit(group, kernel.shape, given, memory); });
      queue_.wait_and_throw();
    }
    if (kernel.target == reduction_into::buffer) *found_.total = total;
  }

  sycl::queue queue_;
  arguments inputs_ = make_inputs(queue_);
  outputs expected_{queue_}, found_{queue_};
  sycl::buffer<float> extra_terms_{inputs_.float_in, inputs_.float_in + most_items};
};

options read_options(const std::vector<std::string> &arguments) {
  const std::string timeout = "--timeout=";
  options chosen;
  for (const std::string &argument : arguments)
    if (argument == "--specialise")
      chosen.specialise = true;
    else if (argument.rfind(timeout, 0) == 0)
      chosen.timeout = std::stoi(argument.substr(timeout.size()));
    else
      chosen.kernels.insert(std::stoi(argument));
  return chosen;
}

} // namespace
} // namespace generated

int main(int count, char **arguments) {
  using namespace generated;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const options chosen = read_options({arguments + 1, arguments + count});
  alarm(chosen.timeout);
  tester device;
  bool failed = false;
  for (const kernel_entry &kernel : all_kernels()) {
    if (!chosen.kernels.empty() && chosen.kernels.count(kernel.number) == 0) continue;
    alarm(chosen.timeout);
    std::printf("starts %d\n", kernel.number);
    try {
      device.run(kernel, chosen.specialise);
    } catch (const std::exception &problem) {
      std::printf("fails %d %s\n", kernel.number, problem.what());
      failed = true;
      // A GPU that has faulted runs nothing more, so the other kernels need a new process.
      const auto *error = dynamic_cast<const sycl::exception *>(&problem);
      if (error && error->code() != sycl::errc::build) break;
    }
    std::printf("ends %d\n", kernel.number);
  }
  alarm(chosen.timeout);
  return failed;
}
