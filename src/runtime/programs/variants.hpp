// A kernel's variants on one device: picks one for each launch, and has better ones compiled meanwhile.
#pragma once

#include "runtime/programs/build.hpp"
#include "runtime/programs/launch_history.hpp"

#include <atomic>
#include <list>

namespace falx::runtime {

// Lives until the process ends.
class variants {
public:
  variants(kernel_code &code, device &target, std::optional<promotion_plan> promotion = {})
      : code_(code), target_(target), promotion_(std::move(promotion)) {}

  // The variant that assumes the most, of those that are right for the launch. It compiles only if there is
  // none, which happens three times at most.
  const program &choose(const launch_facts &facts, uint64_t items);
  // The same without compiling: null if there is none yet.
  const program *choose_if_ready(const launch_facts &facts, uint64_t items);
  // Compiles one that later launches will need.
  void compile(std::span<const known_word> facts);
  // The one that assumes nothing.
  const program &generic();

  // As the variants so far have said. It is the same for all, but only known once one is compiled.
  uint64_t most_group_indices() const { return most_group_indices_.load(std::memory_order_relaxed); }

  // Loads the variants of earlier runs. If there are none and `guess` is set, the generic one is compiled.
  // Returns whether there were any.
  bool prepare(bool guess);

private:
  struct variant {
    explicit variant(std::span<const known_word> facts) : assumed(facts.begin(), facts.end()) {}

    const fact_list assumed;
    std::atomic<const program *> ready{nullptr};
    std::atomic<bool> sought_in_cache{false};
    std::atomic<bool> ordered{false};
  };

  // These need no lock.
  const program *make_ready(variant &wanted, build_effort effort);
  void order(variant &wanted);
  std::string list_key() const;

  void read_list();
  void write_list() const;
  variant *find(std::span<const known_word> facts);
  variant &add(std::span<const known_word> facts);
  variant *best_for(const launch_facts &facts, build_effort effort);
  const program *choose(const launch_facts &facts, uint64_t items, build_effort effort);
  void request_variant(std::span<const known_word> facts, size_t configuration_count);

  kernel_code &code_;
  device &target_;
  const std::optional<promotion_plan> promotion_;
  std::atomic<uint64_t> arrivals_{0}; // of programs
  std::atomic<uint64_t> most_group_indices_{UINT64_MAX};

  std::mutex mutex_;
  bool list_read_ = false;
  std::list<variant> all_; // the oldest first
  size_t added_ = 0;
  size_t stalls_ = 0;
  launch_history history_;
  variant *last_ = nullptr;
  uint64_t arrivals_at_last_ = 0;
};

} // namespace falx::runtime
