#include "abi/builtin_table.hpp"

#include <falx/builtins.hpp>

#include <algorithm>
#include <type_traits>

namespace falx {
namespace {

using namespace trait;

#define FALX_IS_DECLARED(name, traits) static_assert(std::is_function_v<decltype(__falx_##name)>);
FALX_PUBLIC_BUILTINS(FALX_IS_DECLARED)

#define FALX_ROW(name, traits) {builtin::name, traits},
constexpr builtin_info table[] = {FALX_PUBLIC_BUILTINS(FALX_ROW) FALX_INTERNAL_BUILTINS(FALX_ROW)};

} // namespace

const builtin_info *find_builtin(std::string_view name) {
  if (!is_reserved_name(name)) return nullptr;
  const builtin_info *found = std::ranges::find(table, name, &builtin_info::name);
  return found == std::end(table) ? nullptr : found;
}

} // namespace falx
