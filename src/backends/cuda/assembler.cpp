#include "backends/cuda/assembler.hpp"

#include "backends/cuda/ptx_compiler.hpp"
#include "device/error.hpp"

namespace falx::cuda {
namespace {

// With 64 registers each, they take all that a multiprocessor has.
constexpr uint32_t enough_threads = 1024;
constexpr std::string_view entry_directive = ".entry ";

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

std::string assemble(const std::string &ptx, const launch_traits &traits, context &gpu,
                     const std::string &architecture) {
  std::string cubin = make_cubin(ptx, gpu, architecture);
  const uint32_t threads = traits.block_threads;
  if (threads == 0 || !(traits.meets_at_barriers || traits.few_blocks)) return cubin;
  gpu.enter();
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
  std::string bounded = make_cubin(std::string(ptx).insert(ptx.find('{', name), bounds), gpu, architecture);
  const resources used = measure(bounded, symbol, threads);
  return used.resident_blocks >= wanted && used.private_bytes <= unbounded.private_bytes ? bounded : cubin;
}

} // namespace falx::cuda
