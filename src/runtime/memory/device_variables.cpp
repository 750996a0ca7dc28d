#include "runtime/memory/device_variables.hpp"

#include "device/error.hpp"
#include "runtime/device.hpp"

namespace falx::runtime {

namespace {

struct instance {
  void *memory = nullptr;
  bool initialised = false;
  std::weak_ptr<const void> context;
};

struct instance_table {
  std::mutex mutex;
  std::map<const void *, std::map<std::pair<size_t, device *>, std::vector<instance>>> by_variable;
};

instance_table &instances() {
  static auto &table = *new instance_table;
  return table;
}

instance &instance_in(const std::shared_ptr<const void> &context, std::vector<instance> &all) {
  for (instance &each : all)
    if (each.context.lock() == context) return each;
  for (instance &each : all)
    if (each.context.expired()) return each = {each.memory, false, context};
  return all.emplace_back(nullptr, false, context);
}

} // namespace

std::byte *instance_of(const void *variable, size_t bytes, const work_queue &queue) {
  device &target = queue.target();
  const std::scoped_lock lock(instances().mutex);
  instance &own = instance_in(queue.options().context, instances().by_variable[variable][{bytes, &target}]);
  // Kernels of a library that was closed may still be using what the same library, opened again, gets.
  if (own.memory && !own.initialised) drain(target);
  if (!own.memory) own.memory = target.engine().allocate(memory_kind::device, bytes);
  if (!own.memory)
    fail(error_kind::memory_allocation, target.label(), " has no room for a device_global of ", bytes,
         " bytes.");
  if (!own.initialised) {
    const copy_action::part whole{static_cast<std::byte *>(own.memory),
                                  static_cast<const std::byte *>(variable), bytes};
    submit_alone(target, {copy_action{{whole}}})->wait();
    own.initialised = true;
  }
  return static_cast<std::byte *>(own.memory);
}

void forget_instances_of(const void *variable) {
  const std::scoped_lock lock(instances().mutex);
  if (const auto found = instances().by_variable.find(variable); found != instances().by_variable.end())
    for (auto &[key, all] : found->second)
      for (instance &each : all) each.initialised = false;
}

} // namespace falx::runtime
