// How long the generated tests run, and on which inputs.
#pragma once

#include <cstdlib>
#include <string>

inline unsigned number_in(const char *variable, unsigned otherwise) {
  const char *text = std::getenv(variable);
  return text ? std::stoul(text) : otherwise;
}

inline unsigned effort() { return number_in("FALX_TEST_EFFORT", 1); }
inline unsigned first_seed() { return number_in("FALX_TEST_SEED", 1); }
