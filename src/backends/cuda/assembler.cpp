#include "backends/cuda/assembler.hpp"

#include "backends/cuda/driver.hpp"
#include "device/error.hpp"

#include <memory>

namespace falx::cuda {
namespace {

// With 64 registers each, they take all that a multiprocessor has.
constexpr uint32_t enough_threads = 1024;
constexpr std::string_view entry_directive = ".entry ";

std::string make_cubin(std::string ptx) {
  char log[4096] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
  CUlinkState state = nullptr;
  driver.cuLinkCreate_v2(std::size(options), options, values, &state);
  const auto destroy = [](CUlinkState done) { run_or_report([&] { driver.cuLinkDestroy(done); }); };
  const std::unique_ptr<CUlinkState_st, decltype(destroy)> owner(state);
  try {
    driver.cuLinkAddData_v2(state, CU_JIT_INPUT_PTX, ptx.data(), ptx.size() + 1, "kernel", 0, nullptr,
                            nullptr);
    void *cubin = nullptr;
    size_t size = 0;
    driver.cuLinkComplete(state, &cubin, &size);
    return {static_cast<const char *>(cubin), size};
  } catch (const error &problem) {
    fail(error_kind::build, problem.cause(), *log ? ": " : "", log);
  }
}

struct resources {
  int resident_blocks = 0;
  int private_bytes = 0;
};

// The module stays loaded, as unloading it would wait for the kernels that are running.
resources measure(const std::string &cubin, const std::string &symbol, uint32_t threads) {
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  resources used;
  driver.cuModuleLoadData(&module, cubin.data());
  driver.cuModuleGetFunction(&function, module, symbol.c_str());
  driver.cuFuncGetAttribute(&used.private_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
  driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&used.resident_blocks, function,
                                                     static_cast<int>(threads), 0);
  return used;
}

} // namespace

std::string assemble(const std::string &ptx, const launch_traits &traits) {
  std::string cubin = make_cubin(ptx);
  const uint32_t threads = traits.block_threads;
  if (threads == 0 || !(traits.meets_at_barriers || traits.few_blocks)) return cubin;
  const size_t name = ptx.find(entry_directive) + entry_directive.size();
  const std::string symbol = ptx.substr(name, ptx.find('(', name) - name);
  const resources unbounded = measure(cubin, symbol, threads);
  const int wanted =
      static_cast<int>(traits.few_blocks ? traits.few_blocks : std::max(enough_threads / threads, 2U));
  const bool just_misses =
      unbounded.resident_blocks >= wanted - std::max(wanted / 8, 1) && unbounded.resident_blocks < wanted;
  if (!traits.few_blocks && !just_misses) return cubin;

  // The assembler uses the registers that the bounds allow. Fewer are only worth it if nothing spills.
  const std::string bounds = concat(".maxntid ", threads, "\n.minnctapersm ", wanted, "\n");
  std::string bounded = make_cubin(std::string(ptx).insert(ptx.find('{', name), bounds));
  const resources used = measure(bounded, symbol, threads);
  return used.resident_blocks >= wanted && used.private_bytes <= unbounded.private_bytes ? bounded : cubin;
}

} // namespace falx::cuda
