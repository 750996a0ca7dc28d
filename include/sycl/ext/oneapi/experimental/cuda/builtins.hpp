// A load of memory that no work-item writes.
#pragma once

#include <sycl/detail/config.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental::cuda {

template <class T> T ldg(const T *address) { return *address; }

} // namespace ext::oneapi::experimental::cuda

FALX_END_NAMESPACE
