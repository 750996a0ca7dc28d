#include "api/handles.hpp"

namespace falx::api {

extern "C" {

void falx_retain(raw_handle object) noexcept { give(share(object)); }
void falx_release(raw_handle object) noexcept { take(object); }

raw_handle falx_adopt(void *object, void (*destroy)(void *)) noexcept {
  return give(std::shared_ptr<void>(object, destroy));
}
}

} // namespace falx::api
