#include "runtime/programs/code_generator.hpp"

#include "abi/installation.hpp"
#include "device/error.hpp"
#include "os/fork.hpp"
#include "os/server_process.hpp"
#include "os/shared_library.hpp"

#include <charconv>
#include <memory>
#include <mutex>

namespace falx::runtime {
namespace {

// Found at load time, as a relative library path means something else once the program changes folder.
// The runtime is in lib/libfalx.so, or inside one of the tools in bin.
const std::filesystem::path &program_path = *new std::filesystem::path([] {
  const std::filesystem::path folder = os::own_binary().parent_path();
  return (folder.filename() == "bin" ? folder.parent_path() / "lib" : folder) / private_folder /
         "falx-codegen";
}());

constexpr char deadline_variable[] = "FALX_COMPILE_TIMEOUT";

std::chrono::seconds deadline() {
  const std::string text = os::environment(deadline_variable).value_or("300");
  int seconds = 0;
  const char *end = text.data() + text.size();
  if (std::from_chars(text.data(), end, seconds).ptr != end || seconds <= 0)
    fail(error_kind::invalid, deadline_variable, " is '", text, "'. Set it to a number of seconds.");
  return std::chrono::seconds(seconds);
}

// Threads that compile at the same time each get a generator.
class generator_pool final : os::thread_owner {
public:
  generator_pool() { enlist(); }

  std::unique_ptr<os::server_process> take_idle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<os::server_process> generator = std::move(idle_.back());
    idle_.pop_back();
    return generator;
  }

  void put_back(std::unique_ptr<os::server_process> generator) {
    constexpr size_t most_idle = 2;
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < most_idle && generator->can_stay()) idle_.push_back(std::move(generator));
  }

private:
  bool try_freeze() override { return mutex_.try_lock(); }
  void thaw() override { mutex_.unlock(); }
  void forget_threads() override {
    std::construct_at(&mutex_);
    std::construct_at(&idle_);
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<os::server_process>> idle_;
};

std::unique_ptr<os::server_process> start_generator() {
  try {
    return std::make_unique<os::server_process>(std::vector<std::string>{program_path, "--serve"},
                                                deadline());
  } catch (const std::system_error &problem) {
    fail(error_kind::build, problem.what(), ". Falx's code generator belongs in the folder ", private_folder,
         " beside libfalx. Without it, a program needs "
         "this device in its -fsycl-targets.");
  }
}

std::optional<codegen_reply> ask(const os::server_process &generator, const std::string &request) {
  try {
    const std::optional<std::string> answer = generator.ask(request);
    return answer ? read_reply(*answer) : std::optional<codegen_reply>();
  } catch (const std::system_error &) {
    fail(error_kind::build, "the code generator has not finished after ", deadline().count(),
         " seconds, and is stopped. If the kernel is very large, set ", deadline_variable,
         " to more seconds; otherwise this is a fault in Falx.");
  }
}

} // namespace

const std::string &code_generator_identity() {
  static const std::string &identity = *new std::string([] {
    std::error_code missing; // reported when the generator is needed
    return concat(FALX_VERSION, ' ', std::filesystem::file_size(program_path, missing), ' ',
                  std::filesystem::last_write_time(program_path, missing).time_since_epoch().count());
  }());
  return identity;
}

const std::filesystem::path &code_generator_path() { return program_path; }

bool has_code_generator() {
  static const bool present = [] {
    std::error_code missing;
    return std::filesystem::exists(program_path, missing);
  }();
  return present;
}

std::string generate_code(const codegen_request &request) {
  static auto &pool = *new generator_pool;
  const std::string message = write_request(request);
  std::unique_ptr<os::server_process> generator = pool.take_idle();
  std::optional<codegen_reply> reply = generator ? ask(*generator, message) : std::nullopt;
  if (!reply) { // an idle generator may have been killed since its last request
    generator = start_generator();
    reply = ask(*generator, message);
  }
  if (!reply)
    fail(error_kind::build, "the code generator ended without an answer. Unless it was killed, as for lack "
                            "of memory, this is a fault in Falx.");
  if (!reply->error.empty()) fail(error_kind::build, reply->error);
  pool.put_back(std::move(generator));
  return std::move(reply->code);
}

} // namespace falx::runtime
