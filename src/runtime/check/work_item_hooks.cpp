#include "runtime/check/work_item_hooks.hpp"

#include "device/error.hpp"
#include "os/machine.hpp"
#include "runtime/check/kernel_access.hpp"
#include "runtime/check/turns.hpp"

#include <pthread.h>

#include <map>
#include <set>
#include <thread>

namespace falx::check {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr char array_advice[] = "\nKeep the index within the array, or make the array larger.";

class thread_checker;

// What `find` returns. It belongs to one thread.
struct known_region : region {
  thread_checker *owner;
  word_shadow *shadows = nullptr; // of its whole words, if those are in one piece
  uint64_t shadowed_bytes = shadows ? bytes - bytes % word_bytes : 0;
};

class thread_checker {
public:
  // It is not among the thread's own objects, as kernels still run on the main thread after those are
  // destroyed.
  static thread_checker &of(hooks *launch) {
    [[gnu::tls_model("initial-exec")]] thread_local thread_checker *own = nullptr;
    if (!own) [[unlikely]]
      own = make();
    if (own->serial_ != static_cast<checked_launch *>(launch)->serial) [[unlikely]]
      own->join(*static_cast<checked_launch *>(launch));
    return *own;
  }

  turns order;

  void start(uint64_t x, uint64_t y, uint64_t z, uint32_t item) {
    if (launch_->kind == launch_kind::range)
      order.start_alone(x, y, z);
    else if (order.start(x, y, z, item) && !written_.empty())
      std::ranges::fill(written_, 0);
  }

  const known_region &find(uint64_t origin, const workspace &own, const void *kernel_code) {
    const auto *frame = __builtin_frame_address(0);
    if ((origin >= own.frames && origin < own.frames_end) ||
        (origin >= reinterpret_cast<uint64_t>(frame) && origin <= own.stack_top))
      return own_memory_;
    const bool is_local = origin >= own.local_memory &&
                          origin - own.local_memory <= own.static_bytes + launch_->local_bytes &&
                          own.static_bytes + launch_->local_bytes > 0;
    if (const auto after = regions_.upper_bound(origin); after != regions_.begin()) {
      const auto &[start, known] = *std::prev(after);
      if (start == origin || (known.what == region::kind::usm && origin - known.begin < known.bytes))
        return known;
    }
    region found = is_local ? local_region(origin, own) : launch_->region_around(origin, kernel_code);
    return regions_
        .try_emplace(found.what == region::kind::usm && origin != found.begin + found.bytes ? found.begin
                                                                                            : origin,
                     known_region{found, this, shadows_of(found)})
        .first->second;
  }

  // Most accesses are to whole words, and plainly right. The others need `check`.
  [[gnu::always_inline]] bool passes_quickly(const known_region &allowed, const kernel_access &made) {
    const uint64_t offset = made.address - allowed.begin;
    if (offset % word_bytes != 0 || offset >= allowed.shadowed_bytes) return false;
    if (made.bytes != word_bytes) [[unlikely]] {
      if (made.bytes != 2 * word_bytes || offset + word_bytes >= allowed.shadowed_bytes ||
          !word_passes(allowed, made, offset + word_bytes))
        return false;
    }
    return word_passes(allowed, made, offset);
  }

  [[gnu::always_inline]] bool word_passes(const known_region &allowed, const kernel_access &made,
                                          uint64_t offset) {
    word_shadow &word = allowed.shadows[offset / word_bytes];
    const footprint writer = word.writer.load(relaxed);
    const footprint reader = word.reader.load(relaxed);
    const atomic_among scope = made.scope();
    if (allowed.what != region::kind::local) {
      if (!order.is_ordered_after(writer) || !order.is_ordered_after(reader) ||
          (scope != nobody && std::min<unsigned>(scope, writer.scope) < device))
        return false;
    } else if (std::memcmp(&written_[allowed.begin + offset - local_memory_], "\1\1\1\1", word_bytes) != 0 ||
               (order.is_of_this_phase(writer) && std::min<unsigned>(scope, writer.scope) < work_group)) {
      return false;
    } else if (order.is_of_this_phase(reader)) {
      return !(made.flags & (writes | atomic)) && reader.scope == nobody &&
             reader.bytes == footprint::whole_word && order.has_only_group_barriers();
    }
    footprint own = order.stamp();
    own.position = launch_->position_of(made.site);
    own.bytes = footprint::whole_word;
    own.scope = scope;
    (made.flags & writes ? word.writer : word.reader).store(own, relaxed);
    return true;
  }

  [[gnu::noinline]] void *check(const region &allowed, void *address, uint64_t bytes, uint32_t site_and_flags,
                                uint64_t value) {
    return check(allowed, address, {address, bytes, site_and_flags, value});
  }

  void *check(const region &allowed, void *address, const kernel_access &made) {
    if (allowed.what == region::kind::own || made.bytes == 0) return address;
    const uint64_t offset = made.address - allowed.begin;
    if (allowed.what >= region::kind::freed || offset >= allowed.bytes || made.bytes > allowed.bytes - offset)
        [[unlikely]]
      return refuse(allowed, address, made);
    if (allowed.what == region::kind::local) check_written(made);
    if (allowed.is_written) check_races(allowed, made);
    return address;
  }

  template <class... Parts>
  [[gnu::cold]] void report(uint32_t site, const char *kind, const Parts &...parts) {
    if (!is_known(site, kind)) launch_->report(order.spell_work_item(), site, concat(parts...));
  }

  [[gnu::cold]] void *harmless_address(uint64_t bytes) {
    constexpr size_t alignment = 256;
    harmless_.assign(std::max(harmless_.size(), bytes + alignment), {});
    return harmless_.data() + -reinterpret_cast<uint64_t>(harmless_.data()) % alignment;
  }

private:
  static thread_checker *make() {
    static const pthread_key_t key = [] {
      pthread_key_t made{};
      pthread_key_create(&made, [](void *ended) { delete static_cast<thread_checker *>(ended); });
      return made;
    }();
    auto *own = new thread_checker;
    pthread_setspecific(key, own);
    return own;
  }

  static word_shadow *shadows_of(const region &found) {
    if (found.what > region::kind::local || !found.is_written || found.bytes == 0 ||
        found.begin % word_bytes != 0)
      return nullptr;
    word_shadow *first = &shadow_of(found.begin);
    const uint64_t last = found.bytes - 1;
    return &shadow_of(found.begin + last) == first + last / word_bytes ? first : nullptr;
  }

  void join(checked_launch &launch) {
    launch_ = &launch;
    serial_ = launch.serial;
    regions_.clear();
    racing_sites_.clear();
    written_.clear();
    order.join(launch);
  }

  bool is_known(uint32_t site, const char *kind) { return !launch_->is_news(site, kind); }

  region local_region(uint64_t origin, const workspace &own) {
    local_memory_ = own.local_memory;
    written_.resize(own.static_bytes + launch_->local_bytes);
    const uint64_t accessors = own.local_memory + own.static_bytes;
    const runtime::accessor_extent *found =
        origin >= accessors ? launch_->local_accessor_at(origin - accessors) : nullptr;
    if (!found)
      return {
          {own.local_memory, 0}, region::kind::local, own.static_bytes, true, "the kernel's local variables"};
    return {{accessors + found->begin, 0}, region::kind::local, found->bytes, true, "a local accessor"};
  }

  [[gnu::cold]] void *refuse(const region &allowed, void *address, const kernel_access &made) {
    if (allowed.what == region::kind::foreign) {
      // A pointer may be kept outside its allocation, as for indices that start at 1.
      const region actual = launch_->region_around(made.address, nullptr);
      made.mark_in(actual);
      if (actual.what != region::kind::foreign) return check(actual, address, made);
      if (allowed.begin < 4096)
        report(made.site, "null", made.spell(), " through a null pointer");
      else
        report(made.site, "host", made.spell(), " at ", address,
               ", which is neither USM nor an accessor's. A GPU cannot reach plain host memory; use "
               "sycl::malloc_shared or a buffer");
      if (os::is_mapped(address, made.bytes)) return address;
    } else if (allowed.what == region::kind::freed) {
      report(made.site, "freed", made.spell(), " in ", allowed.name, " of ", allowed.bytes,
             " bytes that has been freed");
    } else {
      report(made.site, "bounds", made.spell(), " at offset ",
             static_cast<int64_t>(made.address - allowed.begin), " is outside ", allowed.name, " of ",
             allowed.bytes, " bytes");
    }
    return harmless_address(made.bytes);
  }

  void check_written(const kernel_access &made) {
    const std::span bytes(written_.data() + (made.address - local_memory_), made.bytes);
    if (made.flags & reads) {
      const size_t count = std::ranges::count(bytes, 1);
      if (made.flags & may_have_padding ? count == 0 : count < bytes.size())
        report(made.site, "unwritten", made.spell(),
               " of local memory that nothing in this work-group has written");
    }
    if (made.flags & writes) std::ranges::fill(bytes, 1);
  }

  void check_races(const region &allowed, const kernel_access &made) {
    footprint own = order.stamp();
    own.position = launch_->position_of(made.site);
    own.scope = made.scope();
    const auto conflicts = [&](footprint other) {
      if ((other.bytes & own.bytes) == 0 ||
          (allowed.what == region::kind::local && !order.is_of_this_group(other)))
        return false;
      const unsigned scope = std::min(own.scope, other.scope);
      return scope == nobody ? !order.is_ordered_after(other) : scope < order.scope_needed_with(other);
    };
    for (uint64_t next = made.address, end = next + made.bytes; next < end;
         next += word_bytes - next % word_bytes) {
      own.bytes = ((1U << std::min(end - next, word_bytes)) - 1) << next % word_bytes;
      word_shadow &word = shadow_of(next);
      const footprint writer = word.writer.load(relaxed);
      const footprint reader = word.reader.load(relaxed);
      if (conflicts(writer) && !writes_the_same(made, writer)) report_race(allowed, made, writer, "wrote");
      if (made.flags & writes) {
        if (conflicts(reader)) report_race(allowed, made, reader, "read");
        word.writer.store(own, relaxed);
      } else if (!conflicts(
                     reader)) { // another's read is the one that a later write of this work-item races with
        word.reader.store(own, relaxed);
      }
    }
  }

  // Then the order of the two writes makes no difference. Another thread stamps a word before it stores
  // there.
  [[gnu::cold]] bool writes_the_same(const kernel_access &made, footprint writer) {
    constexpr uint64_t patience_nanoseconds = 200'000'000;
    if (!(made.flags & has_value)) return false;
    const uint64_t start = os::monotonic_nanoseconds();
    while (std::memcmp(reinterpret_cast<void *>(made.address), &made.value, made.bytes) != 0) {
      if (writer.thread == order.stamp().thread || racing_sites_.contains(made.site) ||
          os::monotonic_nanoseconds() - start > patience_nanoseconds)
        return false;
      std::this_thread::yield();
    }
    return true;
  }

  [[gnu::cold]] void report_race(const region &allowed, const kernel_access &made, footprint other,
                                 const char *verb) {
    racing_sites_.insert(made.site);
    if (is_known(made.site, "race")) return;
    const std::string &position = launch_->spell_position(other.position);
    if (const unsigned scope = std::min<unsigned>(made.scope(), other.scope); scope != nobody) {
      constexpr const char *names[] = {"", "sub_group", "work_group", "device"};
      return launch_->report(
          order.spell_work_item(), made.site,
          concat("memory_scope::", names[scope], " is too narrow for ", made.spell(), " at offset ",
                 made.address - allowed.begin, " of ", allowed.name, ", which ", order.spell_author(other),
                 ' ', verb, position.empty() ? "" : " at ", position,
                 "\nGive both atomics memory_scope::", names[order.scope_needed_with(other)], '.'));
    }
    launch_->report(
        order.spell_work_item(), made.site,
        concat("data race: ", made.spell(), " at offset ", made.address - allowed.begin, " of ", allowed.name,
               ", which ", order.spell_author(other), ' ', verb, position.empty() ? "" : " at ", position,
               order.is_of_this_group(other) ? " with no barrier in between" : " in the same launch"));
  }

  checked_launch *launch_ = nullptr;
  uint64_t serial_ = 0;
  const known_region own_memory_{{{0, UINT64_MAX}, region::kind::own}, this};
  std::map<uint64_t, known_region> regions_; // by origin
  uint64_t local_memory_ = 0;
  std::vector<uint8_t> written_; // for each byte of local memory
  std::vector<std::byte> harmless_;
  std::set<uint32_t> racing_sites_;
};

} // namespace

constinit const hooks work_item_hooks = {
    .find = [](hooks *launch, uint64_t origin, const workspace &own) -> const bounds * {
      return &thread_checker::of(launch).find(origin, own, __builtin_return_address(0));
    },
    .access =
        [](hooks *, const bounds *found, void *address, uint64_t bytes, uint32_t site_and_flags,
           uint64_t value) {
          const auto &allowed = *static_cast<const known_region *>(found);
          const kernel_access made(address, bytes, site_and_flags);
          made.mark_in(allowed);
          return allowed.owner->passes_quickly(allowed, made)
                     ? address
                     : allowed.owner->check(allowed, address, bytes, site_and_flags, value);
        },
    .bad_index =
        [](hooks *launch, uint64_t index, uint64_t extent, uint32_t dimension, uint32_t site) {
          if (dimension == dimension_of_array)
            return thread_checker::of(launch).report(site, "bounds", "index ", static_cast<int64_t>(index),
                                                     " is outside an array of ", extent, " elements",
                                                     array_advice);
          thread_checker::of(launch).report(site, "bounds", "index ", static_cast<int64_t>(index),
                                            " in dimension ", dimension,
                                            " is outside an accessor's range of ", extent);
        },
    .overrun =
        [](hooks *launch, uint64_t offset, uint64_t bytes, uint64_t variable_bytes, uint32_t site_and_flags) {
          thread_checker &own = thread_checker::of(launch);
          const kernel_access made(nullptr, bytes, site_and_flags);
          own.report(made.site, "bounds", made.spell(), " at offset ", static_cast<int64_t>(offset),
                     " is outside a private array or variable of ", variable_bytes, " bytes", array_advice);
          return own.harmless_address(bytes);
        },
    .order =
        [](hooks *launch, uint32_t given_order, uint32_t given_scope) {
          const auto order = static_cast<atomic_order>(given_order);
          const auto scope = static_cast<atomic_scope>(given_scope);
          if (order != atomic_order::release)
            thread_checker::of(launch).order.acquire(scope >= atomic_scope::device);
          if (order != atomic_order::acquire && scope == atomic_scope::system)
            static_cast<checked_launch *>(launch)->releases_to_host.store(true, relaxed);
        },
    .start = [](hooks *launch, uint64_t x, uint64_t y, uint64_t z,
                uint32_t item) { thread_checker::of(launch).start(x, y, z, item); },
    .wait = [](hooks *launch, bool for_sub_group,
               uint32_t site) { thread_checker::of(launch).order.wait(for_sub_group, site); },
    .resume = [](hooks *launch, uint32_t item) { thread_checker::of(launch).order.resume(item); },
};

} // namespace falx::check
