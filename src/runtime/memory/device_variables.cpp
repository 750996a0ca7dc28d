#include "runtime/memory/device_variables.hpp"

#include "device/error.hpp"
#include "runtime/scheduler/work_queue.hpp"

namespace falx::runtime {

namespace {

struct instance {
  void *memory = nullptr;
  bool initialised = false;
};

struct instance_table {
  std::mutex mutex;
  std::map<const void *, std::map<std::pair<size_t, device *>, instance>> by_variable;
};

instance_table &instances() {
  static auto &table = *new instance_table;
  return table;
}

} // namespace

std::byte *instance_of(const void *variable, size_t bytes, device &target) {
  const std::scoped_lock lock(instances().mutex);
  instance &own = instances().by_variable[variable][{bytes, &target}];
  // Kernels of a library that was closed may still be using what the same library, opened again, gets.
  if (own.memory && !own.initialised) target.drain();
  if (!own.memory) own.memory = target.engine().allocate(memory_kind::device, bytes);
  if (!own.memory)
    fail(error_kind::memory_allocation, target.label(), " has no room for a device_global of ", bytes,
         " bytes.");
  if (!own.initialised) {
    const auto own_queue = std::make_shared<work_queue>(target, queue_options{});
    own_queue->submit({make_operation([&](stream &line) { line.copy(own.memory, variable, bytes); })})
        ->wait();
    own.initialised = true;
  }
  return static_cast<std::byte *>(own.memory);
}

void forget_instances_of(const void *variable) {
  const std::scoped_lock lock(instances().mutex);
  if (const auto found = instances().by_variable.find(variable); found != instances().by_variable.end())
    for (auto &[key, each] : found->second) each.initialised = false;
}

} // namespace falx::runtime
