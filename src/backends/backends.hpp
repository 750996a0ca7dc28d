// The list of back ends.
#pragma once

#include "device/survey.hpp"

namespace falx {

// Best first.
inline constexpr backend_kind all_backends[] = {backend_kind::cuda, backend_kind::hip,
                                                backend_kind::native_cpu, backend_kind::opencl};

// What is known without loading a driver.
bool may_offer(backend_kind backend, device_type type);
bool runs_kernels(backend_kind backend);

// Loads the back end on the first call. Whatever goes wrong is among the findings.
const survey &survey_of(backend_kind backend);

} // namespace falx
