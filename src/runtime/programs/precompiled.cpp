#include "runtime/programs/precompiled.hpp"

#include "device/error.hpp"

#include <algorithm>
#include <mutex>

namespace falx::runtime {
namespace {

struct stored_code {
  std::string_view bytes;
  std::vector<precompiled_kernel> kernels;
};

struct code_list {
  std::mutex mutex;
  std::vector<stored_code> all;
};

code_list &all_code() {
  static auto &instance = *new code_list;
  return instance;
}

// Code for the CPU is for whatever runs the host code.
int generation(target_family family, const std::string &architecture) {
  return family == target_family::nvptx ? std::stoi(architecture.substr(architecture.find('_') + 1)) : 0;
}

} // namespace

void register_code(std::string_view bytes) {
  const std::scoped_lock lock(all_code().mutex);
  all_code().all.push_back({bytes});
}

void unregister_code(std::string_view bytes) {
  const std::scoped_lock lock(all_code().mutex);
  std::erase_if(all_code().all, [&](const stored_code &each) { return each.bytes.data() == bytes.data(); });
}

std::optional<std::string> find_precompiled(std::string_view content_hash, const codegen_request &request) {
  const target_family family = request.target.family;
  const std::scoped_lock lock(all_code().mutex);
  const precompiled_kernel *best = nullptr;
  for (stored_code &code : all_code().all) {
    try {
      if (code.kernels.empty()) code.kernels = read_precompiled(code.bytes);
    } catch (const std::runtime_error &problem) {
      fail(error_kind::build, problem.what());
    }
    for (const precompiled_kernel &each : code.kernels) {
      if (each.family != family || each.symbol != request.kernel.symbol || each.image_hash != content_hash ||
          each.arguments != request.arguments)
        continue;
      if (family == target_family::amdgpu && each.architecture != request.target.architecture) continue;
      const int own = generation(family, each.architecture);
      if (own <= generation(family, request.target.architecture) &&
          (!best || own > generation(family, best->architecture)))
        best = &each;
    }
  }
  return best ? std::optional(best->code) : std::nullopt;
}

} // namespace falx::runtime
