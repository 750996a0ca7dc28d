// Reports the USM that the program has not freed when it exits.
#pragma once

#include "runtime/check/usm_history.hpp"

namespace falx::check {

void report_leaks(const std::vector<history_ptr> &unfreed);

} // namespace falx::check
