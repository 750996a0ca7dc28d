#include "runtime/programs/launch_facts.hpp"

#include "device/switches.hpp"
#include "runtime/checking.hpp"
#include "runtime/programs/code_generator.hpp"

namespace falx::runtime {

bool implies(std::span<const known_word> facts, std::span<const known_word> assumed) {
  auto next = assumed.begin();
  for (const known_word &fact : facts)
    if (next != assumed.end() && fact == *next) ++next;
  return next == assumed.end();
}

bool specialises() {
  static const bool wanted = switched_on("FALX_SPECIALIZE") && !is_checked() && has_code_generator();
  return wanted;
}

} // namespace falx::runtime
