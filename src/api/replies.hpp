// Puts a value into a reply.
#pragma once

#include "api/failures.hpp"

#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace falx::api {

template <class T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
reply reply_with(T number) {
  return {.number = static_cast<uint64_t>(number)};
}

inline reply reply_with(raw_handle given) { return {.object = given}; }
template <class T> reply reply_with(std::shared_ptr<T> object) { return {.object = give(std::move(object))}; }
inline reply reply_with_address(const void *address) { return {.data = const_cast<void *>(address)}; }

// A string, an array or a vector of plain data. `kept` is what its elements refer to.
template <class List, class Kept = std::nullptr_t> reply reply_with_list(List elements, Kept kept = nullptr) {
  auto owner = std::make_shared<std::pair<List, Kept>>(std::move(elements), std::move(kept));
  void *data = owner->first.data();
  const size_t count = owner->first.size();
  return {.object = give(std::move(owner)), .data = data, .number = count};
}

inline reply reply_with(std::string text) { return reply_with_list(std::move(text)); }
template <class T, size_t Size> reply reply_with(std::array<T, Size> values) {
  return reply_with_list(values);
}
template <class T> reply reply_with(std::vector<T> values) { return reply_with_list(std::move(values)); }

inline reply reply_with(std::vector<std::string> texts) {
  std::vector<const char *> starts;
  starts.reserve(texts.size());
  for (const std::string &each : texts) starts.push_back(each.c_str());
  return reply_with_list(std::move(starts), std::move(texts));
}

template <class T> reply reply_with(std::vector<std::shared_ptr<T>> objects) {
  std::vector<raw_handle> handles;
  handles.reserve(objects.size());
  for (const std::shared_ptr<T> &each : objects) handles.push_back(lend(each));
  return reply_with_list(std::move(handles), std::move(objects));
}

// The functions that answer information queries, by their descriptors' names.
template <class... Arguments>
using query_table = std::unordered_map<std::string_view, reply (*)(Arguments...)>;

[[noreturn]] inline void refuse_descriptor(const char *descriptor) {
  fail(error_kind::feature_not_supported, "Falx " FALX_VERSION " does not know the information descriptor '",
       descriptor, "'. Update Falx.");
}

template <class Table> auto find_query(const Table &table, const char *descriptor) {
  const auto found = table.find(descriptor);
  if (found == table.end()) refuse_descriptor(descriptor);
  return found->second;
}

} // namespace falx::api
