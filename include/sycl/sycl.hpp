// SYCL 2020.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/buffer.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/ext/device_identity.hpp>
#include <sycl/ext/selectors.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/math/arrays.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
#include <sycl/usm_allocator.hpp>

// Programs written for other implementations count on these.
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <numeric>
#include <sstream>
