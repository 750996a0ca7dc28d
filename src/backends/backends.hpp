// The list of back ends.
#pragma once

#include "device/natives.hpp"

namespace falx {

// Best first.
inline constexpr backend_kind all_backends[] = {backend_kind::cuda, backend_kind::hip,
                                                backend_kind::native_cpu, backend_kind::opencl,
                                                backend_kind::level_zero};

// What is known without loading a driver.
bool may_offer(backend_kind backend, device_type type);
// Whether the machine has a GPU that may need the back end. Any other driver could only cost time or crash,
// so programs load it only by name.
bool suits_this_machine(backend_kind backend);

// Loads the back end on the first call. Whatever goes wrong is among the findings.
const survey &survey_of(backend_kind backend);

// "CUstream", for messages.
const char *name_of(backend_kind backend, native_kind kind);
// These need no device. The first throws for a driver that counts no references.
uint32_t count_references(backend_kind backend, native_kind kind, void *object);
// The driver's own code for the failed call that an error's message names, or else 0.
int native_status_in(backend_kind backend, std::string_view message);

} // namespace falx
