// The compiler that lies beside the mock CUDA driver.
#include "drivers/run_ptxas.hpp"

namespace {

struct compilation {
  std::string ptx, cubin, log;
};

int measure(const std::string &output, size_t *size) { return *size = output.size(), 0; }
int copy(const std::string &output, char *to) { return output.copy(to, output.size()), 0; }

} // namespace

#pragma GCC visibility push(default)
extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
int nvPTXCompilerCreate(compilation **job, size_t size, const char *ptx) {
  return *job = new compilation{{ptx, size}}, 0;
}
int nvPTXCompilerDestroy(compilation **job) { return delete *job, 0; }
int nvPTXCompilerCompile(compilation *job, int /*count*/, const char *const *options) {
  job->cubin = mock::run_ptxas(job->ptx, options[0]);
  if (job->cubin.empty()) job->log = "the mock compiler refuses this PTX";
  return job->cubin.empty() ? 3 : 0;
}
int nvPTXCompilerGetCompiledProgramSize(compilation *job, size_t *size) { return measure(job->cubin, size); }
int nvPTXCompilerGetCompiledProgram(compilation *job, char *to) { return copy(job->cubin, to); }
int nvPTXCompilerGetErrorLogSize(compilation *job, size_t *size) { return measure(job->log, size); }
int nvPTXCompilerGetErrorLog(compilation *job, char *to) { return copy(job->log, to); }
// NOLINTEND(readability-identifier-naming)
}
#pragma GCC visibility pop
