// A function of CUDA's driver or of HIP, whose calls are checked and traced.
#pragma once

#include "device/trace.hpp"
#include "os/floating_point.hpp"

namespace falx::gpu {

// `Vendor` has `name_of(status)` and `fail_call(name, status)`. A status of zero is success.
template <class Vendor, class Function> struct driver_function;

template <class Vendor, class Status, class... Parameters>
struct driver_function<Vendor, Status(Parameters...)> {
  void operator()(Parameters... arguments) const { unless(Status(), arguments...); }

  // Returns false for the one result that the caller expects besides success.
  bool unless(Status expected, Parameters... arguments) const {
    const Status result = unchecked(arguments...);
    if (result != Status() && result != expected) Vendor::fail_call(name, result);
    return result == Status();
  }

  Status unchecked(Parameters... arguments) const {
    const os::default_floating_point environment;
    if (!trace::on(trace::calls | trace::records)) return address(arguments...);
    trace::call<Parameters...> traced(name, arguments...);
    const Status result = address(arguments...);
    traced.status = Vendor::name_of(result);
    return result;
  }

  const char *name;
  Status (*address)(Parameters...) = nullptr;
};

} // namespace falx::gpu
