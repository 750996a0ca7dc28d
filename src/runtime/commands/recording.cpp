#include "runtime/commands/recording.hpp"

#include "runtime/check/checked_launch.hpp"
#include "runtime/check/command_checker.hpp"
#include "runtime/check/work_item_hooks.hpp"
#include "runtime/checking.hpp"
#include "runtime/memory/device_variables.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/programs/device_heaps.hpp"
#include "runtime/programs/launch.hpp"

#include <cassert>
#include <cstring>

namespace falx::runtime {
namespace {

// 0 if the kernel does not have it.
uint64_t offset_of_constant(const kernel_launch &launch, uint64_t key) {
  const std::vector<placed_constant> &all = launch.code->arguments().constants;
  const auto found = std::ranges::find(all, key, &placed_constant::key);
  return found == all.end() ? 0 : found->offset;
}

class binder {
public:
  explicit binder(const work_queue &queue) : queue_(queue), target_(queue.target()) {}

  action bind(recorded_copy &copy) const {
    assert(copy.from.size() <= copy.to.size());
    const std::byte *from = start_of(copy.from);
    std::byte *to = start_of(copy.to);
    copy_action bound{.is_pageable = is_pageable(copy, target_)};
    auto room = copy.to.runs.begin();
    for (byte_run source : copy.from.runs)
      while (source.bytes > 0) {
        const size_t bytes = std::min(source.bytes, room->bytes);
        bound.parts.push_back({to + room->offset, from + source.offset, bytes});
        source = {source.offset + bytes, source.bytes - bytes};
        *room = {room->offset + bytes, room->bytes - bytes};
        if (room->bytes == 0) ++room;
      }
    return bound;
  }

  action bind(recorded_fill &fill) const {
    std::byte *to = start_of(fill.to);
    fill_action bound{.pattern = std::move(fill.pattern)};
    for (const byte_run &run : fill.to.runs)
      if (run.bytes > 0) bound.parts.emplace_back(to + run.offset, run.bytes);
    return bound;
  }

  void bind(kernel_launch &launch) const {
    bind_variables(launch);
    try {
      bind_buffers(launch);
    } catch (const error &problem) {
      if (problem.kind() != error_kind::memory_allocation) throw;
      fail(problem.kind(), launch.code->label(), ": ", problem.cause());
    }
  }

private:
  std::byte *start_of(const memory_operand &operand) const {
    return operand.buffer ? operand.buffer->address(&target_) : operand.pointer;
  }

  void bind_variables(kernel_launch &launch) const {
    for (const used_constant &constant : launch.code->arguments().used)
      if (constant.variable_bytes > 0)
        new (launch.arguments.data() + constant.offset)
            std::byte *(instance_of(constant.id, constant.variable_bytes, queue_));
    if (const uint64_t offset = offset_of_constant(launch, device_heap_key))
      new (launch.arguments.data() + offset) device_heap *(heap_of(target_));
  }

  void bind_buffers(kernel_launch &launch) const {
    const std::vector<accessor_position> &positions = launch.code->description().accessors;
    assert(launch.buffers.size() == positions.size());
    for (size_t index = 0; index < positions.size(); ++index) {
      const auto &[storage, data] = launch.buffers[index];
      if (!storage) continue;
      std::byte *first = storage->address(&target_) + data.begin;
      reinterpret_cast<accessor_slot *>(launch.arguments.functor() + positions[index].offset)
          ->location.address = first;
      if (is_checked())
        launch.extents.push_back({reinterpret_cast<uintptr_t>(first), data.size(),
                                  storage->size() - data.size(), "an accessor's range"});
    }
  }

  const work_queue &queue_;
  device &target_;
};

std::shared_ptr<void> make_checker(kernel_launch &launch, const program &code, const device &target) {
  return std::make_shared<check::checked_launch>(check::work_item_hooks, check::open_for_kernel, launch, code,
                                                 launch.code->sub_group_size_on(target));
}

uint64_t count_items(const kernel_launch &launch) {
  const auto [x, y, z] = launch.arguments.launch().global_size;
  return x * y * z;
}

uint64_t scratch_bytes(const kernel_launch &launch) {
  if (launch.reduction_bytes == 0) return launch.is_cooperative ? sizeof(reduction_scratch) : 0;
  const auto [x, y, z] = launch.arguments.launch().group_count;
  return sizeof(reduction_scratch) + reduction_scratch::places_for(x * y * z) * launch.reduction_bytes;
}

struct describer {
  void set(trace::record::kind what, std::string name, std::string detail = {}) const {
    traced.traced_as = what;
    traced.name = std::move(name);
    traced.detail = std::move(detail);
  }
  void set_memory(const char *name, size_t bytes) const {
    set(trace::record::memory, name, concat(bytes, " bytes"));
  }

  void operator()(const kernel_launch &launch) const {
    set(trace::record::kernel, launch.code->label(), spell_space(launch));
  }
  void operator()(const recorded_copy &copy) const { set_memory("copy", copy.from.size()); }
  void operator()(const recorded_fill &fill) const { set_memory("fill", fill.to.size()); }
  void operator()(const action &bound) const {
    if (const auto *hint = std::get_if<hint_action>(&bound))
      set_memory(hint->advice ? "mem_advise" : "prefetch", hint->bytes);
    else if (const auto *rows = std::get_if<rows_action>(&bound))
      set_memory(rows->pattern.empty() ? "copy" : "fill", rows->all.width * rows->all.height);
    else if (std::holds_alternative<host_action>(bound))
      set(trace::record::host_task, "host task");
    else if (std::holds_alternative<native_action>(bound) || std::holds_alternative<graph_action>(bound))
      set(trace::record::kernel, "native command");
  }

  submission &traced;
};

} // namespace

size_t memory_operand::size() const {
  size_t total = 0;
  for (const byte_run &run : runs) total += run.bytes;
  return total;
}

bool is_worth_fusing(uint64_t items) { return (items >= many_items || waits_for_fusion()) && specialises(); }

bool is_pageable(const recorded_copy &copy, const device &target) {
  const auto is_plain = [](const memory_operand &operand) {
    return !operand.buffer && !find_usm(operand.pointer);
  };
  return blocks_on_pageable_memory(target.facts()) && (is_plain(copy.from) || is_plain(copy.to));
}

void bind_memory(recording &recorded, const work_queue &queue) {
  if (auto *launch = std::get_if<kernel_launch>(&recorded))
    binder(queue).bind(*launch);
  else if (auto *copy = std::get_if<recorded_copy>(&recorded))
    recorded = binder(queue).bind(*copy);
  else if (auto *fill = std::get_if<recorded_fill>(&recorded))
    recorded = binder(queue).bind(*fill);
}

action choose_code_for(recording &&bound, device &target) {
  if (auto *ready = std::get_if<action>(&bound)) return std::move(*ready);
  auto &launch = std::get<kernel_launch>(bound);
  const program *code = prepare_launch(target, launch);
  if (!code) return {};
  std::shared_ptr<void> checker = is_checked() ? make_checker(launch, *code, target) : nullptr;
  const uint64_t scratch = scratch_bytes(launch);
  const uint64_t failure_offset = offset_of_constant(launch, failure_channel_key);
  if (failure_offset != 0 && launch.is_replayed) {
    const failure_channel channel = failure_log::for_graphs_on(target).channel_for(launch.code->label());
    std::memcpy(launch.arguments.data() + failure_offset, &channel, sizeof channel);
  }
  const bool keeps_origin = !launch.is_replayed && is_worth_fusing(count_items(launch));
  launch_action made{{code, std::move(launch.arguments), launch.local_bytes, scratch, std::move(checker),
                      launch.is_cooperative, launch.better, launch.code},
                     &launch.code->label(),
                     std::move(launch.streams),
                     std::move(launch.promote),
                     std::move(launch.timer)};
  made.failure_offset = failure_offset;
  if (keeps_origin) made.origin = std::make_shared<kernel_launch>(std::move(launch));
  return made;
}

void describe(const recording &recorded, submission &traced) { std::visit(describer{traced}, recorded); }

} // namespace falx::runtime
