// Finds the library that serves each of oneMKL's domains on a back end. `falx doctor` asks too.
#pragma once

#include "device/facts.hpp"
#include "os/shared_library.hpp"

#include <map>
#include <mutex>

namespace falx::mkl {

enum class domain : uint8_t { blas, lapack, dft, sparse };
inline constexpr domain all_domains[] = {domain::blas, domain::lapack, domain::dft, domain::sparse};

// A function whose type only its caller knows. It lives until the process ends.
struct symbol {
  void *address = nullptr; // null if the library lacks it
  const char *name = "";

  explicit operator bool() const { return address != nullptr; }
  template <class Result = void, class... Arguments> Result call(Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
  }
};

class library {
public:
  library(os::shared_library file, std::string prefix) : file_(file), prefix_(std::move(prefix)) {}

  // By its name without the library's prefix. NAME_v2 is the current form of NAME, wherever it exists.
  symbol find(const std::string &name) const;
  std::filesystem::path path() const { return file_.path(); }

private:
  os::shared_library file_;
  std::string prefix_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::pair<void *, std::string>, std::less<>> found_;
};

// Null if there is none, or if FALX_MKL_LIBRARIES is off. The host's LAPACK has no substitute, and ignores
// that.
const library *library_for(backend_kind backend, domain wanted);
// For allocations that a native command makes. The back end is CUDA or HIP.
const library &driver_of(backend_kind backend);

struct provision {
  std::string domain;
  std::string served_by;
  std::string advice; // empty if nothing better can be installed
};

provision describe_provision(backend_kind backend, domain wanted);

} // namespace falx::mkl
