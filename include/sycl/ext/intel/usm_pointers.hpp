// Pointers that name the kind of their USM. They behave as global_ptr does.
#pragma once

#include <sycl/multi_ptr.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::intel {
#define FALX_USM_POINTERS(kind)                                                                              \
  template <class T, access::decorated Decorated = access::decorated::legacy>                                \
  using kind##_ptr = multi_ptr<T, access::address_space::ext_intel_global_##kind##_space, Decorated>;        \
  template <class T> using raw_##kind##_ptr = kind##_ptr<T, access::decorated::no>;                          \
  template <class T> using decorated_##kind##_ptr = kind##_ptr<T, access::decorated::yes>;
FALX_USM_POINTERS(device)
FALX_USM_POINTERS(host)
#undef FALX_USM_POINTERS
} // namespace ext::intel

using ext::intel::device_ptr, ext::intel::host_ptr;

FALX_END_NAMESPACE
