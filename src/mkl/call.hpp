// A call of BLAS or LAPACK, with its arguments checked and under the names that the table gives them.
#pragma once

#include "mkl/sequence.hpp"

#include <oneapi/mkl/detail/routines.hpp>

namespace falx::mkl {

#define FALX_ROUTINE(name, ...) name,
enum class routine : uint8_t { FALX_MKL_BLAS(FALX_ROUTINE) FALX_MKL_LAPACK(FALX_ROUTINE) };
#undef FALX_ROUTINE

enum class level : uint8_t { search, level_1, level_2, level_3, lapack };

const char *name_of(routine which);
level level_of(routine which);

// Of one group, if the request has several. All its arrays have `count` members.
struct call : dimensions {
  routine which{};
  element in{}, out{};
  bool is_row_major = false;
  uint64_t option = 0;
  int64_t count = 1;
  bool is_table = false;
  bool suits_libraries = true; // its sizes fit an int, and its arrays are aligned
  scalar alpha = one, beta = one;
  matrix a, b, c, x, y, result, param, ipiv, tau, s, u, vt, w;
};

// Checks all the groups, and then gives each that has members to `run`.
void for_each_group(sequence &work, routine which, const request &given,
                    const std::function<void(call &)> &run);

// Each array of the call.
template <class Call, class Visit> void for_each_array(Call &all, Visit visit) {
  for (auto *each : {&all.a, &all.b, &all.c, &all.x, &all.y, &all.result, &all.param, &all.ipiv, &all.tau,
                     &all.s, &all.u, &all.vt, &all.w})
    if (each->type != element::none) visit(*each);
}

} // namespace falx::mkl
