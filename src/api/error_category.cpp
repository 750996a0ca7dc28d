// Makes one of the programs' std::error_category objects serve the whole process.
#include "os/shared_library.hpp"

#include <sycl/detail/library.hpp>

#include <map>
#include <mutex>

namespace falx::api {
namespace {

struct category_table {
  std::mutex mutex;
  std::map<std::string, const void *> by_library;
};

category_table &categories() {
  static auto &instance = *new category_table;
  return instance;
}

} // namespace

extern "C" {

const void *falx_category_offer(const char *library, const void *category) noexcept {
  std::unique_lock lock(categories().mutex);
  const void *chosen = categories().by_library.try_emplace(library, category).first->second;
  lock.unlock(); // the loader holds its own lock while a binary withdraws
  if (chosen != category) os::keep_loaded(chosen);
  return chosen;
}

void falx_category_withdraw(const void *category) noexcept {
  const std::scoped_lock lock(categories().mutex);
  std::erase_if(categories().by_library, [&](const auto &each) { return each.second == category; });
}
}

} // namespace falx::api
