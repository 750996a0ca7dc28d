// Random command graphs over all devices give the result of running their commands one by one.
#include "stress/effort.hpp"

#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <random>
#include <thread>

namespace {

using word = unsigned;
using words = std::vector<word>;
using sycl::handler;

constexpr size_t block = 32; // words, which is where sub-buffers may start
constexpr size_t length = 8 * block;
constexpr size_t buffer_count = 4, thread_count = 4;

word mixed(word old, word source, word salt) { return old * 3 + source + salt; }

// A stretch of a buffer: the accessor's range within a sub-buffer, or within the whole.
struct stretch {
  sycl::buffer<word> owner;
  size_t offset, count;
  word *expected;

  template <class... Tags> auto access(handler &group, Tags... tags) {
    return sycl::accessor(owner, group, sycl::range(count), sycl::id(offset), tags...);
  }
};

// Commands on USM are ordered by their events.
struct usm_array {
  word *data;
  words expected;
  sycl::event last;
};

struct station {
  sycl::queue queue;
  bool runs_kernels;
};

struct world {
  explicit world(std::mt19937 &random) {
    for (const sycl::device &device : sycl::device::get_devices()) {
      const bool runs_kernels = device.get_info<sycl::info::device::name>().find("Mock") != 0;
      stations.push_back({sycl::queue(device), runs_kernels});
      stations.push_back({sycl::queue(device, sycl::property::queue::in_order{}), runs_kernels});
    }
    for (size_t index = 0; index <= buffer_count; ++index) {
      words &initial = expected.emplace_back(length);
      for (word &each : initial) each = random();
      word *memory = actual.emplace_back(initial).data();
      if (random() % 2) {
        buffers.emplace_back(memory, length);
      } else {
        buffers.emplace_back(initial.begin(), initial.end());
        buffers.back().set_final_data(memory);
      }
    }
  }

  std::vector<station> stations;
  std::deque<words> expected, actual;
  std::vector<sycl::buffer<word>> buffers; // the last one is a counter that all threads add to
  std::atomic<word> counted{0};
};

// Submits commands over its own blocks of the buffers, and applies each to the expected contents.
class player {
public:
  player(world &shared, unsigned seed, size_t first_block, size_t blocks)
      : world_(shared), random_(seed), first_block_(first_block), blocks_(blocks) {}

  void play(size_t commands) {
    for (station &each : world_.stations) {
      const auto kind = pick(2) ? sycl::usm::alloc::device : sycl::usm::alloc::host;
      word *data = sycl::malloc<word>(length, each.queue, kind);
      arrays_.push_back({data, words(length, 7), each.queue.fill(data, word{7}, length)});
    }
    while (commands-- > 0) add_command();
    for (size_t index = 0; index < arrays_.size(); ++index) {
      words found(length);
      world_.stations[index]
          .queue.copy(arrays_[index].data, found.data(), length, arrays_[index].last)
          .wait();
      EXPECT_EQ(found, arrays_[index].expected);
      sycl::free(arrays_[index].data, world_.stations[index].queue);
    }
  }

private:
  size_t pick(size_t count) { return random_() % count; }

  stretch pick_stretch(size_t buffer, size_t count) {
    const size_t least = (count - 1) / block + 1;
    const size_t blocks = pick(2) ? blocks_ : least + pick(blocks_ - least + 1);
    const size_t start = (first_block_ + pick(blocks_ - blocks + 1)) * block;
    const size_t offset = pick(blocks * block - count + 1);
    word *expected = &world_.expected[buffer][start + offset];
    sycl::buffer<word> &whole = world_.buffers[buffer];
    if (pick(3) == 0) return {whole, start + offset, count, expected};
    return {sycl::buffer<word>(whole, start, blocks * block), offset, count, expected};
  }

  // With a kernel, or else with a host task.
  static void mix(handler &group, bool on_device, stretch &to, stretch &from, word salt) {
    if (on_device) {
      group.parallel_for(to.count, [salt, out = to.access(group), in = from.access(group, sycl::read_only)](
                                       size_t i) { out[i] = mixed(out[i], in[i], salt); });
    } else {
      group.host_task([salt, out = to.access(group, sycl::read_write_host_task),
                       in = from.access(group, sycl::read_only_host_task)] {
        for (size_t i = 0; i < out.size(); ++i) out[i] = mixed(out[i], in[i], salt);
      });
    }
    for (size_t i = 0; i < to.count; ++i) to.expected[i] = mixed(to.expected[i], from.expected[i], salt);
  }

  void count(handler &group, bool on_device, word amount) {
    sycl::buffer<word> &counter = world_.buffers.back();
    if (on_device)
      group.single_task([amount, total = sycl::accessor(counter, group)] { total[0] += amount; });
    else
      group.host_task([amount, total = sycl::accessor(counter, group, sycl::read_write_host_task)] {
        total[0] += amount;
      });
    world_.counted += amount;
  }

  void use_on_host(stretch &part, word salt) {
    const sycl::range extent(part.count);
    const sycl::id start(part.offset);
    if (pick(2)) {
      const sycl::host_accessor in(part.owner, extent, start, sycl::read_only);
      EXPECT_EQ(words(in.begin(), in.end()), words(part.expected, part.expected + part.count));
    } else {
      const sycl::host_accessor out(part.owner, extent, start);
      for (size_t i = 0; i < part.count; ++i) out[i] ^= salt, part.expected[i] ^= salt;
    }
  }

  void use_usm(station &where, usm_array &array, stretch &part, word salt) {
    array.last = where.queue.submit([&](handler &group) {
      group.depends_on(array.last);
      word *data = array.data;
      switch (pick(where.runs_kernels ? 3 : 2)) {
      case 0:
        group.copy(part.access(group, sycl::read_only), data);
        std::copy_n(part.expected, part.count, array.expected.begin());
        break;
      case 1:
        group.copy(data, part.access(group, sycl::write_only));
        std::copy_n(array.expected.begin(), part.count, part.expected);
        break;
      default:
        group.parallel_for(part.count, [=, in = part.access(group, sycl::read_only)](size_t i) {
          data[i] = mixed(data[i], in[i], salt);
        });
        for (size_t i = 0; i < part.count; ++i)
          array.expected[i] = mixed(array.expected[i], part.expected[i], salt);
      }
    });
  }

  void add_command() {
    const size_t place = pick(world_.stations.size());
    station &where = world_.stations[place];
    const size_t size = pick(4) == 0 ? blocks_ * block : 1 + pick(blocks_ * block);
    const size_t target = pick(buffer_count);
    stretch to = pick_stretch(target, size);
    stretch from = pick_stretch((target + 1 + pick(buffer_count - 1)) % buffer_count, size);
    const word salt = random_();
    const bool on_device = where.runs_kernels && pick(4) > 0;
    const size_t kind = pick(40);
    if (kind == 0) return where.queue.wait();
    if (kind == 1) return earlier_.wait();
    if (kind < 4) return use_on_host(to, salt);
    if (kind < 12) return use_usm(where, arrays_[place], to, salt);
    earlier_ = where.queue.submit([&](handler &group) {
      if (pick(8) == 0) group.depends_on(earlier_);
      if (kind == 12) return group.ext_oneapi_barrier();
      if (kind == 13) return group.update_host(to.access(group, sycl::read_only));
      if (kind < 17) return count(group, on_device, salt);
      if (kind < 30) return mix(group, on_device, to, from, salt);
      const sycl::property_list properties =
          pick(2) ? sycl::property_list(sycl::no_init) : sycl::property_list();
      if (kind < 34) {
        group.fill(to.access(group, sycl::write_only, properties), salt);
        std::fill_n(to.expected, size, salt);
      } else {
        group.copy(from.access(group, sycl::read_only), to.access(group, sycl::write_only, properties));
        std::copy_n(from.expected, size, to.expected);
      }
    });
  }

  world &world_;
  std::mt19937 random_;
  size_t first_block_, blocks_;
  std::vector<usm_array> arrays_; // one for each station
  sycl::event earlier_;
};

TEST(random_graphs, give_the_result_of_running_their_commands_in_turn) {
  for (unsigned seed = first_seed(); seed < first_seed() + 20 * effort() && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    world shared(random);
    constexpr size_t all_blocks = length / block, share = all_blocks / thread_count;
    player(shared, random(), 0, all_blocks).play(100);
    std::array<std::thread, thread_count> threads;
    for (size_t index = 0; index < thread_count; ++index)
      threads[index] = std::thread(
          [&, index, own_seed = random()] { player(shared, own_seed, index * share, share).play(50); });
    for (std::thread &each : threads) each.join();
    player(shared, random(), 0, all_blocks).play(50);

    shared.buffers.clear();
    shared.expected.back()[0] += shared.counted;
    EXPECT_EQ(shared.actual, shared.expected);
    for (station &each : shared.stations) each.queue.wait_and_throw();
  }
}

} // namespace
