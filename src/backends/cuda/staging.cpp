#include "backends/cuda/staging.hpp"

#include "os/machine.hpp"

#include <atomic>
#include <cstring>
#include <future>
#include <map>

namespace falx::cuda {
namespace {

constexpr size_t least_bytes = size_t{32} << 20;
constexpr size_t piece_bytes = size_t{2} << 20;
constexpr size_t most_lanes = 8;

// While one lane's piece crosses the bus, the others copy theirs on the host.
struct lane {
  std::byte *pinned;
  CUstream stream;
};

struct staging_area {
  std::mutex mutex;
  std::vector<lane> lanes;
};

staging_area &area_of(context &gpu) {
  static std::mutex mutex;
  static auto &areas = *new std::map<const context *, staging_area>;
  const std::scoped_lock lock(mutex);
  return areas[&gpu];
}

std::vector<lane> make_lanes(size_t count) {
  void *pinned = nullptr;
  if (!driver.cuMemHostAlloc.unless(CUDA_ERROR_OUT_OF_MEMORY, &pinned, count * piece_bytes, 0)) return {};
  std::vector<lane> lanes(count);
  for (size_t index = 0; index < count; ++index) {
    lanes[index].pinned = static_cast<std::byte *>(pinned) + index * piece_bytes;
    driver.cuStreamCreateWithPriority(&lanes[index].stream, CU_STREAM_NON_BLOCKING, 0);
  }
  return lanes;
}

enum class place : uint8_t { pageable, this_gpu, elsewhere };

place place_of(const void *memory, const context &gpu) {
  unsigned type = 0, managed = 0;
  CUcontext owner = nullptr;
  CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                     CU_POINTER_ATTRIBUTE_CONTEXT};
  void *answers[] = {&type, &managed, &owner};
  driver.cuPointerGetAttributes(std::size(questions), questions, answers, device_pointer(memory));
  if (type == 0) return place::pageable;
  return type == CU_MEMORYTYPE_DEVICE && !managed && owner == gpu.handle() ? place::this_gpu
                                                                           : place::elsewhere;
}

void copy_piece(std::byte *to, const std::byte *from, size_t bytes, bool to_gpu, const lane &through) {
  if (to_gpu) std::memcpy(through.pinned, from, bytes);
  driver.cuMemcpyAsync(device_pointer(to_gpu ? to : through.pinned),
                       device_pointer(to_gpu ? through.pinned : from), bytes, through.stream);
  driver.cuStreamSynchronize(through.stream);
  if (!to_gpu) std::memcpy(to, through.pinned, bytes);
}

} // namespace

bool copy_through_pinned_memory(void *to, const void *from, size_t bytes, context &gpu, CUstream stream) {
  static const size_t lane_count = std::min(os::allowed_processors().size(), most_lanes);
  if (bytes < least_bytes || lane_count < 2) return false;
  const std::pair places(place_of(from, gpu), place_of(to, gpu));
  const bool to_gpu = places == std::pair(place::pageable, place::this_gpu);
  if (!to_gpu && places != std::pair(place::this_gpu, place::pageable)) return false;

  driver.cuStreamSynchronize(stream);
  staging_area &area = area_of(gpu);
  const std::scoped_lock lock(area.mutex);
  if (area.lanes.empty()) area.lanes = make_lanes(lane_count);
  std::atomic<size_t> next{0};
  std::vector<std::future<void>> running;
  running.reserve(area.lanes.size());
  const os::scoped_affinity unpinned(os::allowed_processors());
  for (const lane &each : area.lanes)
    running.push_back(std::async(std::launch::async, [&] {
      gpu.enter();
      for (size_t at = next.fetch_add(piece_bytes); at < bytes; at = next.fetch_add(piece_bytes))
        copy_piece(static_cast<std::byte *>(to) + at, static_cast<const std::byte *>(from) + at,
                   std::min(piece_bytes, bytes - at), to_gpu, each);
    }));
  for (std::future<void> &each : running) each.get();
  return !running.empty();
}

} // namespace falx::cuda
