// What the programs of random_kernels.py share: runs a kernel on the host and on the device, and compares.
#pragma once

#include "generated/host_oracle.hpp"

using u32 = unsigned;
using u64 = unsigned long;
using sycl::access::address_space;
template <address_space Space>
using counter = sycl::atomic_ref<u32, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>;

constexpr u32 words = 1 << 14;

struct inputs {
  const u32 *in;
  u32 *out;
  u32 seed;
  bool may_return; // before a barrier
};

class comparison {
public:
  // Only the first `most` kernels are run.
  explicit comparison(int most) : most_(most) {
    for (u32 i = 0; i < words; ++i) in_[i] = i * 2654435761U >> i % 29;
  }

  template <class Kernel> void range(sycl::range<2> size, u32 seed_index, Kernel kernel) {
    compare(
        seed_index,
        [&](inputs given) {
          for (unsigned own = 0; own < size.size(); ++own) kernel(oracle::item{size, own}, nullptr, given);
        },
        [&](sycl::handler &group, inputs given) {
          group.parallel_for(size, [=](sycl::item<2> item) { kernel(item, nullptr, given); });
        });
  }

  template <class Kernel> void groups(sycl::range<2> size, u32 seed_index, Kernel kernel) {
    const sycl::range<2> count(2, 3);
    compare(
        seed_index,
        [&](inputs given) {
          for (size_t index = 0; index < count.size(); ++index) {
            std::vector<u32> tile(size.size());
            const sycl::id<2> place(index / count[1], index % count[1]);
            oracle::work_group team(size.size(), [&](unsigned own) {
              kernel(oracle::item{size, own, &team, count, place}, tile.data(), given);
            });
            team.run();
          }
        },
        [&](sycl::handler &group, inputs given) {
          const sycl::local_accessor<u32> tile(size.size(), group);
          group.parallel_for(sycl::nd_range<2>(count * size, size),
                             [=](sycl::nd_item<2> item) { kernel(item, tile, given); });
        });
  }

  int verdict() const {
    if (failures_ == 0) std::puts("ok");
    return failures_ > 0;
  }

private:
  template <class OnHost, class OnDevice> void compare(u32 seed_index, OnHost on_host, OnDevice on_device) {
    if (++number_ > most_) return;
    std::vector<u32> expected(words);
    inputs given{in_, expected.data(), in_[seed_index], queue_.get_backend() != sycl::backend::opencl};
    on_host(given);
    given.out = out_;
    // Enough launches to have a variant compiled for these very arguments, which the program's next run
    // finds.
    for (int launch = 0; launch < 9; ++launch) {
      std::fill_n(out_, words, 0);
      queue_.submit([&](sycl::handler &group) { on_device(group, given); }).wait();
      const size_t wrong = std::mismatch(expected.begin(), expected.end(), out_).first - expected.begin();
      if (wrong == words) continue;
      std::printf("kernel %d, launch %d: word %zu is %u, not %u\n", number_, launch, wrong, out_[wrong],
                  expected[wrong]);
      ++failures_;
      break;
    }
  }

  sycl::queue queue_;
  u32 *in_ = sycl::malloc_shared<u32>(words, queue_);
  u32 *out_ = sycl::malloc_shared<u32>(words, queue_);
  int most_, number_ = 0, failures_ = 0;
};
