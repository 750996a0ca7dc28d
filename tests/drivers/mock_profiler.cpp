// Stands in for Nsight: NVTX loads it from NVTX_INJECTION64_PATH, and it prints each range.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

namespace {

int push(const char *name) { return std::printf("range %s\n", name); }
int pop() { return std::puts("end of range"); }

} // namespace

extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of) {
  NvtxFunctionTable functions = nullptr;
  unsigned count = 0;
  static_cast<const NvtxExportTableCallbacks *>(table_of(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count);
  *functions[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(push);
  *functions[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}
