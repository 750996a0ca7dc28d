#include "codegen/pipeline/pass_timer.hpp"

#include <llvm/Support/Chrono.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

void pass_timer::lap(llvm::StringRef name) {
  const clock::time_point now = clock::now();
  totals_[name] += now - std::exchange(last_, now);
}

void pass_timer::print(llvm::raw_ostream &stream) const {
  clock::duration sum{};
  for (const auto &[name, time] : totals_) {
    stream << llvm::formatv("{0,12:us} {1}\n", time, name);
    sum += time;
  }
  stream << llvm::formatv("{0,12:us} in all\n", sum);
}

} // namespace falx::codegen
