// OpenBLAS ends its threads when the process forks, and a call that is using them then never returns.
#pragma once

#include <shared_mutex>

namespace falx::mkl {

// Makes forks wait for as long as the result lives. The host's library must already be loaded.
[[nodiscard]] std::shared_lock<std::shared_mutex> hold_off_forks();

} // namespace falx::mkl
