// The collectives of some lanes, where a sub-group moves in step: those of all lanes that are active serve.
#include <falx/builtins.hpp>

extern "C" {

void __falx_barrier_among(uint64_t) noexcept { __falx_sub_group_barrier(); }
uint32_t __falx_shuffle_among(uint64_t, uint32_t value, uint32_t source) noexcept {
  return __falx_shuffle(value, source);
}
uint64_t __falx_ballot_among(uint64_t members, bool predicate) noexcept {
  return __falx_ballot(predicate) & members;
}
}
