#include "runtime/programs/device_heaps.hpp"

#include "device/error.hpp"
#include "os/file.hpp"
#include "runtime/programs/disk_cache.hpp"
#include "runtime/scheduler/work_queue.hpp"

namespace falx::runtime {
namespace {

struct heap_table {
  std::mutex mutex;
  std::map<const device *, std::span<std::byte>> by_device;
};

heap_table &heaps() {
  static auto &table = *new heap_table;
  return table;
}

uint32_t words_of_bitmap() {
  constexpr char variable[] = "FALX_HEAP_SIZE";
  const uint64_t bytes = parse_size(variable, os::environment(variable).value_or("64M"));
  if (bytes > device_heap::most_bytes)
    fail(error_kind::invalid, variable, " is ", bytes, " bytes. Set it to at most ",
         device_heap::most_bytes >> 30, "G.");
  return (bytes + device_heap::bytes_per_word - 1) / device_heap::bytes_per_word;
}

std::span<std::byte> make_heap(device &target) {
  const uint32_t words = words_of_bitmap();
  const uint64_t start = device_heap::granules_offset(words), room = words * device_heap::bytes_per_word;
  auto *memory = static_cast<std::byte *>(target.engine().allocate(memory_kind::device, start + room));
  if (!memory)
    fail(error_kind::memory_allocation, target.label(), " has no room for a device heap of ", room,
         " bytes. Set FALX_HEAP_SIZE to a smaller size.");
  static_assert(offsetof(device_heap, words) == 0);
  const std::span count = std::as_bytes(std::span(&words, 1));
  try {
    submit_alone(target, {fill_action{{{memory, start}}, {std::byte{}}}})->wait();
    submit_alone(target, {fill_action{{{memory, sizeof words}}, {count.begin(), count.end()}}})->wait();
  } catch (const error &) {
    run_or_report([&] { target.engine().release(memory_kind::device, memory); });
    throw;
  }
  return {memory, start + room};
}

} // namespace

device_heap *heap_of(device &target) {
  const std::scoped_lock lock(heaps().mutex);
  std::span<std::byte> &memory = heaps().by_device[&target];
  if (memory.empty()) memory = make_heap(target);
  return reinterpret_cast<device_heap *>(memory.data());
}

bool is_in_a_heap(const void *address) {
  const std::scoped_lock lock(heaps().mutex);
  return std::ranges::any_of(heaps().by_device, [&](const auto &each) {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(each.second.data()) <=
           each.second.size();
  });
}

} // namespace falx::runtime
