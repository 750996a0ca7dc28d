// A device's architecture, on the host and in kernels.
#pragma once

#include <sycl/device.hpp>

#include <falx/architectures.hpp>
#include <falx/builtins.hpp>

FALX_BEGIN_NAMESPACE

// clang-format off
#define FALX_INTEL_GPUS(X) \
  X(bdw, 8, 0, 0) X(skl, 9, 0, 9) X(kbl, 9, 1, 9) X(cfl, 9, 2, 9) X(apl, 9, 3, 0) X(glk, 9, 4, 0) X(whl, 9, 5, 0) \
  X(aml, 9, 6, 0) X(cml, 9, 7, 0) X(icllp, 11, 0, 0) X(ehl, 11, 2, 0) X(tgllp, 12, 0, 0) X(rkl, 12, 1, 0) \
  X(adl_s, 12, 2, 0) X(adl_p, 12, 3, 0) X(adl_n, 12, 4, 0) X(dg1, 12, 10, 0) X(acm_g10, 12, 55, 8) \
  X(acm_g11, 12, 56, 5) X(acm_g12, 12, 57, 0) X(pvc, 12, 60, 7) X(pvc_vg, 12, 61, 7) X(mtl_u, 12, 70, 4) \
  X(mtl_h, 12, 71, 4) X(arl_h, 12, 74, 4) X(bmg_g21, 20, 1, 4) X(bmg_g31, 20, 2, 0) X(lnl_m, 20, 4, 4) \
  X(ptl_h, 30, 0, 4) X(ptl_u, 30, 1, 1) X(wcl, 30, 3, 0)
#define FALX_INTEL_GPU_ALIASES(X) \
  X(bxt, apl) X(icl, icllp) X(jsl, ehl) X(tgl, tgllp) X(rpl_s, adl_s) X(dg2_g10, acm_g10) X(dg2_g11, acm_g11) \
  X(dg2_g12, acm_g12) X(mtl_s, mtl_u) X(arl_u, mtl_u) X(arl_s, mtl_u)
#define FALX_NVIDIA_GPUS(X) \
  X(50) X(52) X(53) X(60) X(61) X(62) X(70) X(72) X(75) X(80) X(86) X(87) X(89) X(90) X(100) X(103) X(120) X(121)
#define FALX_AMD_GPUS(X) \
  X(700) X(701) X(702) X(703) X(704) X(705) X(801) X(802) X(803) X(805) X(810) X(900) X(902) X(904) X(906) X(908) \
  X(909) X(90a) X(90c) X(940) X(941) X(942) X(950) X(1010) X(1011) X(1012) X(1013) X(1030) X(1031) X(1032) X(1033) \
  X(1034) X(1035) X(1036) X(1100) X(1101) X(1102) X(1103) X(1150) X(1151) X(1200) X(1201)
// clang-format on

namespace ext::oneapi::experimental {

// clang-format off
enum class architecture : std::uint64_t {
  unknown,
  x86_64 = ::falx::x86_64_architecture, intel_cpu_spr, intel_cpu_gnr, intel_cpu_dmr,
#define FALX_INTEL(name, major, minor, revision) \
  intel_gpu_##name = ::falx::intel_architecture(major, minor), intel_gpu_##major##_##minor##_##revision = intel_gpu_##name,
#define FALX_ALIAS(alias, name) intel_gpu_##alias = intel_gpu_##name,
#define FALX_NVIDIA(capability) nvidia_gpu_sm_##capability = ::falx::nvidia_architecture(capability),
#define FALX_AMD(chip) amd_gpu_gfx##chip = ::falx::amd_architecture(0x##chip),
  FALX_INTEL_GPUS(FALX_INTEL) FALX_INTEL_GPU_ALIASES(FALX_ALIAS) FALX_NVIDIA_GPUS(FALX_NVIDIA) FALX_AMD_GPUS(FALX_AMD)
#undef FALX_INTEL
#undef FALX_ALIAS
#undef FALX_NVIDIA
#undef FALX_AMD
  nvidia_gpu_sm_90a = nvidia_gpu_sm_90 + 1
};
// clang-format on

enum class arch_category : std::uint32_t {
  intel_gpu = static_cast<std::uint32_t>(::falx::architecture_family::intel_gpu),
  nvidia_gpu,
  amd_gpu
};

namespace info::device {
using described = sycl::device;
FALX_DESCRIPTOR(architecture, experimental::architecture)
} // namespace info::device

} // namespace ext::oneapi::experimental

namespace detail {

// The code generator knows the architecture, so it drops the branches that are not taken.
class architecture_chain {
  using architecture = ext::oneapi::experimental::architecture;
  using category = ext::oneapi::experimental::arch_category;

public:
  template <class Function> void otherwise(Function function) const { when(true, function); }

  template <architecture... Any, class Function>
  architecture_chain else_if_architecture_is(Function function) const {
    return when(((own() == Any) || ...), function);
  }
  template <category First, category... Others, class Function>
  architecture_chain else_if_architecture_is(Function function) const {
    return when(((family(own()) == First) || ... || (family(own()) == Others)), function);
  }
#define FALX_COMPARED(suffix, op)                                                                            \
  template <architecture Other, class Function>                                                              \
  architecture_chain else_if_architecture_is_##suffix(Function function) const {                             \
    return when(family(own()) == family(Other) && own() op Other, function);                                 \
  }
  FALX_COMPARED(lt, <)
  FALX_COMPARED(le, <=)
  FALX_COMPARED(gt, >)
  FALX_COMPARED(ge, >=)
#undef FALX_COMPARED
  template <architecture Low, architecture High, class Function>
  architecture_chain else_if_architecture_is_between(Function function) const {
    static_assert(family(Low) == family(High), "the two architectures are of different families");
    return when(Low <= own() && own() <= High, function);
  }

private:
  static architecture own() { return static_cast<architecture>(__falx_architecture()); }
  static constexpr category family(architecture which) {
    return static_cast<category>(falx::family_of(static_cast<std::uint64_t>(which)));
  }
  template <class Function> architecture_chain when(bool holds, Function &function) const {
    if (!is_done_ && holds) function();
    architecture_chain next;
    next.is_done_ = is_done_ || holds;
    return next;
  }

  bool is_done_ = false;
};

} // namespace detail

namespace ext::oneapi::experimental {

#define FALX_CHAIN(name, arguments, ...)                                                                     \
  template <__VA_ARGS__, class Function> auto name(Function function) {                                      \
    return sycl::detail::architecture_chain().else_##name<FALX_UNWRAP arguments>(function);                  \
  }
FALX_CHAIN(if_architecture_is, (Any...), architecture... Any)
FALX_CHAIN(if_architecture_is, (First, Others...), arch_category First, arch_category... Others)
FALX_CHAIN(if_architecture_is_lt, (Other), architecture Other)
FALX_CHAIN(if_architecture_is_le, (Other), architecture Other)
FALX_CHAIN(if_architecture_is_gt, (Other), architecture Other)
FALX_CHAIN(if_architecture_is_ge, (Other), architecture Other)
FALX_CHAIN(if_architecture_is_between, (Low, High), architecture Low, architecture High)
#undef FALX_CHAIN

} // namespace ext::oneapi::experimental

inline bool device::ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const {
  return detail::checked(detail::falx_device_query(state_, "architecture")).number ==
         static_cast<std::uint64_t>(wanted);
}
inline bool device::ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const {
  return detail::checked(detail::falx_device_query(state_, "architecture_family")).number ==
         static_cast<std::uint64_t>(wanted);
}

FALX_END_NAMESPACE
