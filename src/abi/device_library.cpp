#include "abi/device_library.hpp"

#include <algorithm>
#include <span>

namespace falx {
namespace {

// clang-format off
constexpr std::string_view math[] = {
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "copysign", "cos", "cosh", "erf",
    "erfc", "exp", "exp10", "exp2", "expm1", "fabs", "floor", "fma", "fmax", "fmin", "fmod", "frexp", "hypot",
    "ilogb", "j0", "j1", "jn", "ldexp", "lgamma", "llrint", "llround", "log", "log10", "log1p", "log2", "logb",
    "lrint", "lround", "modf", "nearbyint", "nextafter", "pow", "remainder", "remquo", "rint", "round", "scalbn",
    "sin", "sincos", "sinh", "sqrt", "tan", "tanh", "tgamma", "trunc", "y0", "y1", "yn"};
constexpr std::string_view own_math[] = {
    "cabs", "cacos", "cacosh", "carg", "casin", "casinh", "catan", "catanh", "ccos", "ccosh", "cexp", "clog",
    "cpow", "cproj", "csin", "csinh", "csqrt", "ctan", "ctanh", "fdim"};
constexpr std::string_view others[] = {
    "__assert_fail", "__divdc3", "__divsc3", "__muldc3", "__mulsc3", "abs", "labs", "llabs", "memchr", "memcmp",
    "memcpy", "memmove", "memset", "printf", "strlen"};
// clang-format on

bool has_either_precision(std::span<const std::string_view> list, std::string_view name) {
  return std::ranges::count(list, name) > 0 ||
         (name.ends_with('f') && std::ranges::count(list, name.substr(0, name.size() - 1)) > 0);
}

} // namespace

bool is_math_function(std::string_view name) { return has_either_precision(math, name); }

bool devices_have(std::string_view name) {
  return name.starts_with("__falx_") || is_math_function(name) || has_either_precision(own_math, name) ||
         std::ranges::count(others, name) > 0;
}

bool vendor_has(std::string_view architecture, std::string_view name) {
  if (architecture.starts_with("sm_")) return name.starts_with("__nvvm_") || name.starts_with("__nv_");
  return architecture.starts_with("gfx") &&
         (name.starts_with("__builtin_amdgcn_") || name.starts_with("__ocml_"));
}

bool is_host_intrinsic(std::string_view name) {
  constexpr std::string_view prefixes[] = {"llvm.x86.",         "llvm.aarch64.",       "llvm.clear_cache",
                                           "llvm.eh.",          "llvm.frameaddress",   "llvm.read_register",
                                           "llvm.set.rounding", "llvm.thread.pointer", "llvm.write_register"};
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

} // namespace falx
