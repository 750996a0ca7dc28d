// The host's CBLAS, as calls of OpenBLAS's. It is built for both widths of MKL_INT, into an archive that C
// programs link too, so it uses only the C library.
#include <mkl_cblas.h>

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace {

void *find_in_openblas(const char *name) {
  void *library = dlopen("libopenblas.so.0", RTLD_NOW);
  if (void *function = library ? dlsym(library, name) : nullptr) return function;
  std::fprintf(stderr, "falx: %s needs OpenBLAS, such as Debian's libopenblas0: %s\n", name, dlerror());
  std::abort();
}

template <class T> T narrow(T value, const char * /*name*/) { return value; }
[[maybe_unused]] int narrow(long long value, const char *name) {
  if (value == static_cast<int>(value)) return static_cast<int>(value);
  std::fprintf(stderr, "falx: %s was given %lld, and OpenBLAS takes sizes of 32 bits.\n", name, value);
  std::abort();
}

template <const char *Name, class Result, class... Parameters> Result forward(Parameters... arguments) {
  static constinit std::atomic<void *> found{nullptr};
  if (!found) found = find_in_openblas(Name);
  using function = Result(decltype(narrow(arguments, Name))...);
  return reinterpret_cast<function *>(found.load())(narrow(arguments, Name)...);
}

template <const char *Name, class Result, class... Parameters>
constexpr auto forwarder(Result (*)(Parameters...)) {
  return forward<Name, Result, Parameters...>;
}

} // namespace

// An indirect function can be defined without naming its parameters.
#define FALX_DEFINE(result, name, parameters)                                                                \
  static constexpr char name##_name[] = "cblas_" #name;                                                      \
  extern "C" {                                                                                               \
  [[gnu::used]] static decltype(&cblas_##name) resolve_##name() __asm__("resolve_" #name);                   \
  static decltype(&cblas_##name) resolve_##name() {                                                          \
    return forwarder<name##_name>(decltype(&cblas_##name){});                                                \
  }                                                                                                          \
  [[gnu::ifunc("resolve_" #name)]] result cblas_##name parameters;                                           \
  }
FALX_CBLAS(FALX_DEFINE)
