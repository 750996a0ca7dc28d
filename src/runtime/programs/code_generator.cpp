#include "runtime/programs/code_generator.hpp"

#include "device/error.hpp"
#include "os/process.hpp"
#include "os/shared_library.hpp"

#include <memory>
#include <mutex>

namespace falx::runtime {
namespace {

// Found at load time, as a relative library path means something else once the program changes folder.
// The runtime is in lib/libfalx.so, or inside one of the tools in bin.
const std::filesystem::path &program_path = *new std::filesystem::path([] {
  const std::filesystem::path folder = os::own_binary().parent_path();
  return (folder.filename() == "bin" ? folder.parent_path() / "lib" : folder) / "falx/falx-codegen";
}());

// Threads that compile at the same time each get a helper.
class helper_pool {
public:
  std::unique_ptr<os::helper_process> take_idle() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_, [](const auto &each) { return !each->is_own(); });
    if (idle_.empty()) return nullptr;
    std::unique_ptr<os::helper_process> helper = std::move(idle_.back());
    idle_.pop_back();
    return helper;
  }

  void put_back(std::unique_ptr<os::helper_process> helper) {
    constexpr size_t most_idle = 2;
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < most_idle) idle_.push_back(std::move(helper));
  }

private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<os::helper_process>> idle_;
};

std::unique_ptr<os::helper_process> start_helper() {
  try {
    return std::make_unique<os::helper_process>(std::vector<std::string>{program_path, "--serve"});
  } catch (const std::system_error &problem) {
    fail(error_kind::build, problem.what(),
         ". Falx's code generator belongs in the folder falx beside libfalx. Without it, a program needs "
         "this device in its -fsycl-targets.");
  }
}

std::optional<codegen_reply> ask(const os::helper_process &helper, const std::string &request) {
  const std::optional<std::string> answer =
      os::send_message(helper.socket(), request) ? os::receive_message(helper.socket()) : std::nullopt;
  return answer ? read_reply(*answer) : std::optional<codegen_reply>();
}

} // namespace

const std::string &code_generator_identity() {
  static const std::string &identity = *new std::string([] {
    std::error_code missing; // reported when the helper is needed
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
  static auto &pool = *new helper_pool;
  const std::string message = write_request(request);
  std::unique_ptr<os::helper_process> helper = pool.take_idle();
  std::optional<codegen_reply> reply = helper ? ask(*helper, message) : std::nullopt;
  if (!reply) { // an idle helper may have been killed since its last request
    helper = start_helper();
    reply = ask(*helper, message);
  }
  if (!reply) fail(error_kind::build, "the code generator ", helper->stop(), ". This is a fault in Falx.");
  if (!reply->error.empty()) fail(error_kind::build, reply->error);
  pool.put_back(std::move(helper));
  return std::move(reply->code);
}

} // namespace falx::runtime
