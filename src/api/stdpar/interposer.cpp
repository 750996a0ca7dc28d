// libfalx_stdpar: takes the whole process's frees, as code that was built without -stdpar may get shared
// memory to free. All other memory goes on to the allocator that would have had it.
#include <falx/stdpar/library.hpp>

#include <dlfcn.h>

namespace {

using namespace falx::stdpar;

// Null while it is being looked up, which may itself free.
template <class Function> Function *next_definition(Function *&known, const char *name) {
  [[gnu::tls_model("initial-exec")]] static thread_local volatile bool is_looking = false;
  if (Function *found = __atomic_load_n(&known, __ATOMIC_RELAXED); found || is_looking) return found;
  is_looking = true;
  auto *found = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
  is_looking = false;
  __atomic_store_n(&known, found, __ATOMIC_RELAXED);
  return found;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void free(void *memory) noexcept {
  static void (*next)(void *) = nullptr;
  if (!memory || falx_stdpar_free(memory)) return;
  if (auto *own = next_definition(next, "free")) own(memory);
}

void *realloc(void *memory, std::size_t bytes) noexcept {
  static void *(*next)(void *, std::size_t) = nullptr;
  if (falx_stdpar_usable_bytes(memory) > 0) return falx_stdpar_reallocate(memory, bytes);
  auto *own = next_definition(next, "realloc");
  return own ? own(memory, bytes) : nullptr;
}

std::size_t malloc_usable_size(void *memory) noexcept {
  static std::size_t (*next)(void *) = nullptr;
  const std::size_t shared_bytes = falx_stdpar_usable_bytes(memory);
  return shared_bytes > 0 ? shared_bytes : next_definition(next, "malloc_usable_size")(memory);
}
}
#pragma GCC visibility pop
