// Devices and platforms as programs see them. Both live until the process ends.
#pragma once

#include "api/replies.hpp"
#include "runtime/discovery/visible_devices.hpp"

#include <sycl/backend.hpp>
#include <sycl/info.hpp>

namespace falx::api {

inline raw_handle handle_of(const runtime::device &subject) {
  return handle_of_immortal(&subject.original());
}
inline runtime::device &device_in(raw_handle handle) { return state_of<runtime::device>(handle); }
inline runtime::platform &platform_of(const runtime::device &member) {
  return runtime::discover().platform_of(member.original());
}

using device_list = std::vector<runtime::device *>;

device_list devices_in(handle_span handles);
reply reply_with_devices(const device_list &devices);
// Platform by platform.
device_list all_devices();

bool has(const runtime::device &subject, sycl::aspect wanted);
sycl::info::device_type type_of(const runtime::device &subject);
// The default selector's. It is negative for a device that cannot run kernels.
int default_score(const runtime::device &candidate);

inline sycl::backend backend_of(const runtime::device &subject) {
  static_assert(static_cast<int>(sycl::backend::opencl) == static_cast<int>(backend_kind::opencl));
  static_assert(static_cast<int>(sycl::backend::ext_oneapi_level_zero) ==
                static_cast<int>(backend_kind::level_zero));
  return static_cast<sycl::backend>(subject.facts().backend);
}
// Throws errc::backend_mismatch for one that Falx lacks.
backend_kind kind_of(sycl::backend named);

} // namespace falx::api
