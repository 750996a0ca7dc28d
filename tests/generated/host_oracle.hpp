// Runs a random kernel as plain host code, to tell what it must compute. Each work-item is a fiber that runs
// until it must wait for others.
#pragma once

#include <sycl/sycl.hpp>

#include <ucontext.h>

#include <functional>
#include <vector>

namespace oracle {

constexpr unsigned sub_group_size = 32;

class work_group {
public:
  work_group(unsigned size, std::function<void(unsigned own)> body) : items_(size), body_(std::move(body)) {}

  void run() {
    running_ = this;
    for (item_state &each : items_) {
      getcontext(&each.context);
      each.context.uc_stack = {each.stack.get(), 0, stack_bytes};
      each.context.uc_link = &scheduler_;
      makecontext(&each.context, [] { running_->run_item(); }, 0);
    }
    for (unsigned left = items_.size(); left > 0;) {
      for (current_ = 0; current_ < items_.size(); ++current_)
        if (item_state &each = items_[current_]; !each.returned && each.awaited == 0) {
          swapcontext(&scheduler_, &each.context);
          left -= each.returned;
        }
      for (unsigned first = 0; first < items_.size(); first += sub_group_size)
        release(first, std::min<unsigned>(sub_group_size, items_.size() - first), lanes);
      release(0, items_.size(), everyone);
    }
  }

  // Returns what these work-items have posted, once all of them have.
  std::vector<uint64_t> exchange(bool whole_group, unsigned first, unsigned count, uint64_t value) {
    items_[current_].posted = value;
    wait(whole_group);
    std::vector<uint64_t> all(count);
    for (unsigned index = 0; index < count; ++index) all[index] = items_[first + index].posted;
    wait(whole_group);
    return all;
  }

  void wait(bool whole_group) {
    items_[current_].awaited = whole_group ? everyone : lanes;
    swapcontext(&items_[current_].context, &scheduler_);
  }

private:
  static constexpr size_t stack_bytes = 64 << 10;
  static constexpr int lanes = 1, everyone = 2;

  struct item_state {
    std::unique_ptr<char[]> stack{new char[stack_bytes]};
    ucontext_t context{};
    uint64_t posted = 0;
    int awaited = 0;
    bool returned = false;
  };

  void run_item() {
    body_(current_);
    items_[current_].returned = true;
  }

  void release(unsigned first, unsigned count, int awaited) {
    const auto begin = items_.begin() + first, end = begin + count;
    if (std::all_of(begin, end,
                    [&](const item_state &each) { return each.returned || each.awaited == awaited; }))
      std::for_each(begin, end, [](item_state &each) { each.awaited = 0; });
  }

  static inline work_group *running_ = nullptr;
  std::vector<item_state> items_;
  std::function<void(unsigned)> body_;
  ucontext_t scheduler_{};
  unsigned current_ = 0;
};

// A work-group or a sub-group, as one of its work-items sees it.
struct team {
  unsigned get_local_linear_id() const { return own; }
  unsigned get_local_linear_range() const { return count; }
  template <class T> std::vector<uint64_t> exchange(T value) const {
    return home->exchange(whole, first, count, value);
  }

  template <class T, class Operation> T combine(T value, unsigned upto, Operation operation) const {
    const std::vector<uint64_t> all = exchange(value);
    T total = sycl::known_identity_v<Operation, T>;
    for (unsigned index = 0; index < upto; ++index) total = operation(total, static_cast<T>(all[index]));
    return total;
  }

  work_group *home;
  bool whole;
  unsigned first, count, own;
};

template <class T, class Operation> T reduce_over_group(team all, T value, Operation operation) {
  return all.combine(value, all.count, operation);
}
template <class T, class Operation> T exclusive_scan_over_group(team all, T value, Operation operation) {
  return all.combine(value, all.own, operation);
}
inline bool any_of_group(team all, bool value) {
  return reduce_over_group(all, unsigned{value}, sycl::bit_or<>());
}
inline unsigned select_from_group(team all, unsigned value, unsigned source) {
  return all.exchange(value)[source < all.count ? source : all.own];
}
inline unsigned shift_group_left(team all, unsigned value, unsigned by) {
  return select_from_group(all, value, all.own + by);
}
inline unsigned shift_group_right(team all, unsigned value, unsigned by) {
  return select_from_group(all, value, all.own - by);
}

// For the launches of a range too, as one group.
struct item {
  size_t operator[](int dimension) const { return get_local_id(dimension); }
  size_t get_linear_id() const { return own; }
  size_t get_local_id(int dimension) const { return dimension == 0 ? own / size[1] : own % size[1]; }
  size_t get_local_linear_id() const { return own; }
  size_t get_group_linear_id() const { return group[0] * groups[1] + group[1]; }
  size_t get_global_linear_id() const {
    return (group[0] * size[0] + get_local_id(0)) * groups[1] * size[1] + group[1] * size[1] +
           get_local_id(1);
  }
  team get_group() const { return {home, true, 0, static_cast<unsigned>(size.size()), own}; }
  team get_sub_group() const {
    const unsigned first = own - own % sub_group_size;
    return {home, false, first, std::min<unsigned>(sub_group_size, size.size() - first), own - first};
  }
  void barrier() const { home->wait(true); }

  sycl::range<2> size;
  unsigned own;
  work_group *home = nullptr;
  sycl::range<2> groups{1, 1};
  sycl::id<2> group{};
};

} // namespace oracle
