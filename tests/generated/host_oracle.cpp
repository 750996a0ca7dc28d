// Each work-item of an nd_range is a fiber that runs until it must wait for others.
#include "generated/host_oracle.hpp"

#include <ucontext.h>

#include <optional>

namespace generated::oracle {
namespace {

constexpr u32 sub_group_size = 32;
constexpr size_t stack_bytes = 256 << 10;

struct fiber {
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  ucontext_t context{};
  place at{};
  std::optional<scope> awaited;
  bool returned = false;
};

struct work_group {
  std::vector<fiber> fibers; // never shrinks, which keeps the stacks
  std::vector<const void *> posted;
  ucontext_t scheduler{};
  const kernel_entry *kernel = nullptr;
  const arguments *given = nullptr;
  u32 size = 0, current = 0;
  double total = 0;
} running;

void run_item() {
  fiber &self = running.fibers[running.current];
  const float term = running.kernel->body(self.at, *running.given);
  running.total += term;
  self.returned = true;
}

void release(u32 first, u32 count, scope among) {
  const auto begin = running.fibers.begin() + first, end = begin + count;
  if (std::all_of(begin, end, [&](const fiber &each) { return each.returned || each.awaited == among; }))
    std::for_each(begin, end, [](fiber &each) { each.awaited.reset(); });
}

place place_in(const launch_shape &shape, u32 team, u32 own, u32 *tile) {
  const size_t x = own % shape.size[1], y = own / shape.size[1];
  const size_t row = team / shape.groups[1] * shape.size[0] + y;
  const u32 id = (row * shape.groups[1] + team % shape.groups[1]) * shape.size[1] + x;
  const u32 lane = own % sub_group_size;
  return {x, y, id, own, team, lane, std::min(sub_group_size, running.size - (own - lane)), tile};
}

void run_group(u32 team) {
  std::vector<u32> tile(running.size);
  for (u32 own = 0; own < running.size; ++own) {
    fiber &each = running.fibers[own];
    each.at = place_in(running.kernel->shape, team, own, tile.data());
    each.returned = false;
    getcontext(&each.context);
    each.context.uc_stack = {each.stack.get(), 0, stack_bytes};
    each.context.uc_link = &running.scheduler;
    makecontext(&each.context, run_item, 0);
  }
  for (u32 left = running.size; left > 0;) {
    for (running.current = 0; running.current < running.size; ++running.current)
      if (fiber &each = running.fibers[running.current]; !each.returned && !each.awaited) {
        swapcontext(&running.scheduler, &each.context);
        left -= each.returned;
      }
    for (u32 first = 0; first < running.size; first += sub_group_size)
      release(first, running.fibers[first].at.width, scope::sub_group);
    release(0, running.size, scope::work_group);
  }
}

} // namespace

double run(const kernel_entry &kernel, const arguments &given) {
  const auto &[size, groups] = kernel.shape;
  running.total = 0;
  if (groups.size() == 0) {
    for (u32 id = 0; id < size.size(); ++id)
      running.total += kernel.body({id % size[1], id / size[1], id}, given);
    return running.total;
  }
  running.kernel = &kernel;
  running.given = &given;
  running.size = size.size();
  running.fibers.resize(std::max(running.fibers.size(), size.size()));
  running.posted.resize(size.size());
  for (u32 team = 0; team < groups.size(); ++team) run_group(team);
  return running.total;
}

void yield() { swapcontext(&running.fibers[running.current].context, &running.scheduler); }

void barrier(scope among) {
  running.fibers[running.current].awaited = among;
  yield();
}

exchange::exchange(scope among, const void *value) : among_(among) {
  const place &at = running.fibers[running.current].at;
  own_ = among == scope::work_group ? at.own : at.lane;
  count_ = among == scope::work_group ? running.size : at.width;
  values_ = running.posted.data() + (at.own - own_);
  running.posted[at.own] = value;
  barrier(among_);
}

exchange::~exchange() { barrier(among_); }

} // namespace generated::oracle
