// Kernel attributes at run time.
#include "device_test.hpp"

DEVICE_SUITE(attributes);

class picky;

namespace {

template <size_t Rows> struct tiled {
  [[sycl::reqd_work_group_size(Rows, 4), sycl::work_group_size_hint(Rows, 4),
    sycl::vec_type_hint(sycl::vec<int, 4>)]] void
  operator()(sycl::nd_item<2> at) const {
    out[at.get_global_linear_id()] = at.get_local_range(0);
  }
  size_t *out;
};

template <unsigned Lanes> void expect_sub_groups(sycl::queue &queue) {
  constexpr size_t count = 110; // the last sub-group is partial, and with 64 lanes reaches into both halves
  shared_vector<size_t> out(2 * count, queue);
  const auto launch = [&] {
    queue
        .parallel_for(sycl::nd_range<1>(count, count),
                      [out = out.data()](auto at) [[sycl::reqd_sub_group_size(Lanes)]] {
                        const size_t id = at.get_global_id(0);
                        const sycl::sub_group lanes = at.get_sub_group();
                        out[id] = 1000 * sycl::group_broadcast(lanes, id) +
                                  sycl::reduce_over_group(lanes, 1, sycl::plus<>());
                        out[count + id] = sycl::select_from_group(
                            lanes, id, lanes.get_local_linear_range() - 1 - lanes.get_local_linear_id());
                      })
        .wait();
  };
  const auto sizes = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (std::count(sizes.begin(), sizes.end(), Lanes) == 0) {
    EXPECT_TRUE(Lanes == 64 || (Lanes != 32 && !queue.get_device().is_cpu()));
    EXPECT_TRUE(
        throws(sycl::errc::kernel_not_supported, {"sub-groups of " + std::to_string(Lanes), "32"}, launch));
    return;
  }
  launch();
  const auto size_at = [&](size_t i) { return std::min<size_t>(Lanes, count - (i - i % Lanes)); };
  EXPECT_TRUE(each_is(out, count, [&](size_t i) { return 1000 * (i - i % Lanes) + size_at(i); }));
  EXPECT_TRUE(each_is(&out[count], count, [&](size_t i) { return i - 2 * (i % Lanes) + size_at(i) - 1; }));
}

[[sycl::device_has(sycl::aspect::accelerator)]] int for_accelerators() { return 1; }

} // namespace

TEST_P(attributes, a_required_work_group_size_is_enforced) {
  auto out = shared<size_t>(24);
  queue.parallel_for(sycl::nd_range<2>({6, 4}, {3, 4}), tiled<3>{out.data()}).wait();
  EXPECT_EQ(out[23], 3);
  EXPECT_TRUE(throws(sycl::errc::nd_range, {"3x4", "2x4", "reqd_work_group_size"},
                     [&] { queue.parallel_for(sycl::nd_range<2>({6, 4}, {3, 4}), tiled<2>{out.data()}); }));
  EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"reqd_work_group_size(5000, 4)"}, [&] {
    queue.parallel_for(sycl::nd_range<2>({5000, 4}, {5000, 4}), tiled<5000>{out.data()});
  }));

  const sycl::kernel kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context()).get_kernel<tiled<3>>();
  EXPECT_EQ(kernel.get_info<sycl::info::kernel_device_specific::compile_work_group_size>(device),
            sycl::range(3, 4, 1));
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::attributes>(),
            "reqd_work_group_size(3, 4) work_group_size_hint(3, 4)");
}

TEST_P(attributes, each_sub_group_size_works_or_is_refused) {
  expect_sub_groups<4>(queue);
  expect_sub_groups<8>(queue);
  expect_sub_groups<16>(queue);
  expect_sub_groups<32>(queue);
  expect_sub_groups<64>(queue);
}

TEST_P(attributes, a_missing_aspect_stops_only_its_kernel) {
  auto out = shared<int>(1);
  EXPECT_TRUE(throws(sycl::errc::kernel_not_supported, {"aspect::accelerator", "picky"},
                     [&] { queue.single_task<picky>([out = out.data()] { *out = for_accelerators(); }); }));
  EXPECT_FALSE(sycl::is_compatible<picky>(device));
  queue
      .single_task([out = out.data()]() [[using sycl: device_has(sycl::aspect::fp64)]] {
        *out = static_cast<int>(*out + 2.5);
      })
      .wait();
  EXPECT_EQ(out[0], 2);
}
