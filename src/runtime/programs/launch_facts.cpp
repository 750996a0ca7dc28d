#include "runtime/programs/launch_facts.hpp"

#include "device/switches.hpp"
#include "os/debugger.hpp"
#include "os/file.hpp"
#include "runtime/checking.hpp"
#include "runtime/programs/code_generator.hpp"

namespace falx::runtime {

bool implies(std::span<const known_word> facts, std::span<const known_word> assumed) {
  auto next = assumed.begin();
  for (const known_word &fact : facts)
    if (next != assumed.end() && fact == *next) ++next;
  return next == assumed.end();
}

// cuda-gdb misses breakpoints in a running kernel while another thread loads code.
bool specialises() {
  static const bool wanted = (waits_for_fusion() || switched_on("FALX_SPECIALIZE", !os::has_debugger())) &&
                             !is_checked() && has_code_generator();
  return wanted;
}

bool waits_for_fusion() {
  static const bool wanted = clean(os::environment("FALX_SPECIALIZE").value_or("")) == "wait";
  return wanted;
}

} // namespace falx::runtime
