#include "runtime/check/leaks.hpp"

#include "device/error.hpp"
#include "runtime/check/findings.hpp"

#include <map>

namespace falx::check {

void report_leaks(const std::vector<history_ptr> &unfreed) {
  struct total {
    const usm_history *first;
    size_t count, bytes;
  };
  std::map<std::string, total> by_line;
  for (const history_ptr &each : unfreed) {
    total &sum = by_line.try_emplace(each->allocated_at.spell(), each.get(), 0, 0).first->second;
    ++sum.count;
    sum.bytes += each->bytes;
  }
  for (const auto &[line, sum] : by_line)
    print_finding(sum.first->allocated_at,
                  concat(sum.count == 1
                             ? sum.first->spell() + " is"
                             : concat(sum.count, " USM allocations of ", sum.bytes, " bytes in all are"),
                         " made here and never freed.\nCall sycl::free before the program exits."));
}

} // namespace falx::check
