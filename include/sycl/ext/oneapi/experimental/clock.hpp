// Counters that kernels can read.
#pragma once

#include <sycl/ext/oneapi/kernel_properties.hpp>

#include <falx/builtins.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

enum class clock_scope { sub_group, work_group, device };

template <clock_scope Scope = clock_scope::sub_group> std::uint64_t clock() {
  constexpr aspect needed[] = {aspect::ext_oneapi_clock_sub_group, aspect::ext_oneapi_clock_work_group,
                               aspect::ext_oneapi_clock_device};
  sycl::detail::require_aspect<needed[static_cast<int>(Scope)]>();
  return __falx_clock(Scope == clock_scope::device);
}

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE
