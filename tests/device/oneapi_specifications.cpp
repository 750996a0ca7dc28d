// The finer points of the specifications of DPC++'s extensions.
#include "device_test.hpp"

DEVICE_SUITE(oneapi_specifications);

namespace oneapi = sycl::ext::oneapi;
namespace experimental = oneapi::experimental;
using oneapi::bfloat16;
using sycl::errc;

namespace {

constexpr experimental::device_global<float> original{4.5};
experimental::device_global<float> copied{original};
experimental::device_global<double> converted{original};
using read_by_host =
    decltype(experimental::properties{experimental::host_access_read, experimental::device_image_scope});
experimental::device_global<int, read_by_host> launches{10};
static_assert(
    std::is_same_v<read_by_host, decltype(experimental::properties(experimental::device_image_scope,
                                                                   experimental::host_access_read))> &&
    std::is_same_v<experimental::empty_properties_t, decltype(experimental::properties{})>);
static_assert(decltype(launches)::get_property<experimental::host_access_key>() ==
                  experimental::host_access_read &&
              !decltype(launches)::has_property<experimental::init_mode_key>());
experimental::work_group_static<int> slots[2];

[[gnu::always_inline]] inline int *block_scope_variable() {
  experimental::work_group_static<int> variable;
  return &variable; // NOLINT(clang-analyzer-core.StackAddressEscape): it is implicitly static
}

size_t own_index() { return experimental::this_item<2>().get_linear_id(); }

} // namespace

TEST_P(oneapi_specifications, bfloat16_beside_other_types) {
  static_assert(std::is_same_v<decltype(bfloat16() * 2), bfloat16> &&
                std::is_same_v<decltype(0.5 - bfloat16()), bfloat16> &&
                std::is_same_v<decltype(sycl::half() / bfloat16()), bfloat16>);
  auto out = shared<float>(4, 256);
  queue
      .single_task([out = out.data()] {
        out[0] = bfloat16(out[0]) + 1.0F;
        out[1] = 3 + bfloat16(out[1]);
        bfloat16 sum = out[2];
        out[2] = sum += 1.001F; // the operand is rounded first
        out[3] = bfloat16(out[3]) == sycl::half(256) && 255.5 < bfloat16(out[3]) && bfloat16(out[3]) != 257;
      })
      .wait();
  EXPECT_EQ(std::vector(out.begin(), out.end()), (std::vector<float>{256, 260, 256, 1}));
}

TEST_P(oneapi_specifications, bfloat16_math_rounds_once_and_takes_arrays) {
  auto out = shared<float>(6, 0x1p-40F);
  queue
      .single_task([out = out.data()] {
        // 259 and 261 are ties, which the last term breaks.
        out[0] = experimental::fma(bfloat16(7), bfloat16(37), bfloat16(-out[0]));
        out[1] = experimental::fma(bfloat16(9), bfloat16(29), bfloat16(out[1]));
        out[2] = experimental::fma(bfloat16(9), bfloat16(29), bfloat16(0));
        using namespace experimental;
        const sycl::marray<bfloat16, 2> pair(bfloat16(4), bfloat16(-9));
        out[3] = fma(sqrt(fabs(pair)), pair, fmax(pair, pair))[1];
        out[4] = isnan(sqrt(pair))[1];
        out[5] = experimental::ceil(sycl::vec<bfloat16, 2>(1.5F))[0];
      })
      .wait();
  EXPECT_EQ(std::vector(out.begin(), out.end()), (std::vector<float>{258, 262, 260, -36, 1, 2}));
}

TEST_P(oneapi_specifications, a_mask_keeps_its_size_on_the_host) {
  auto masks = shared<oneapi::sub_group_mask>(1);
  auto lanes = shared<size_t>(1);
  queue
      .parallel_for(sycl::nd_range<1>(4, 4),
                    [mask = masks.data(), lanes = lanes.data()](sycl::nd_item<1> at) {
                      const auto votes = oneapi::group_ballot(at.get_sub_group(), at.get_local_id(0) == 2);
                      if (at.get_local_id(0) != 0) return;
                      *mask = votes;
                      *lanes = at.get_sub_group().get_max_local_range()[0];
                    })
      .wait();
  EXPECT_EQ(masks[0].size(), lanes[0]);
  EXPECT_EQ(masks[0].find_high()[0], 2);
  EXPECT_EQ((~masks[0] << 1).count(), lanes[0] - 2);
  EXPECT_TRUE((masks[0] | ~masks[0]).all());
}

TEST_P(oneapi_specifications, each_context_has_its_own_device_global) {
  const auto launch = [&](const sycl::context &owner) {
    sycl::queue own(owner, device);
    own.single_task([] { launches = launches + static_cast<int>(copied + converted); }).wait();
    int value = 0;
    own.copy(launches, &value).wait();
    return value;
  };
  const sycl::context kept(device);
  EXPECT_EQ(launch(kept), 19);
  EXPECT_EQ(launch(sycl::context(device)), 19);
  EXPECT_EQ(launch(sycl::context(device)), 19);
  EXPECT_EQ(launch(kept), 28);
}

TEST_P(oneapi_specifications, a_work_group_static_is_one_object_for_the_group) {
  auto out = shared<int>(64);
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [out = out.data()](sycl::nd_item<1> at) {
                      if (at.get_local_id(0) == 9) {
                        *block_scope_variable() = 30;
                        std::as_const(slots[1]) = 4;
                      }
                      sycl::group_barrier(at.get_group());
                      out[at.get_local_id(0)] = *block_scope_variable() + slots[1];
                    })
      .wait();
  EXPECT_TRUE(each_is(out, 64, [](size_t) { return 34; }));
}

TEST_P(oneapi_specifications, range_kernels_can_ask_for_their_item) {
  auto out = shared<size_t>(3000);
  queue
      .parallel_for(sycl::range<2>(30, 100),
                    [out = out.data()](sycl::item<2> at) {
                      out[at.get_linear_id()] = own_index() + 10000 * experimental::this_id<2>()[0];
                    })
      .wait();
  EXPECT_TRUE(each_is(out, 3000, [](size_t i) { return i + 10000 * (i / 100); }));
}

TEST_P(oneapi_specifications, discarded_events_can_still_be_waited_for) {
  sycl::queue discarding(device, oneapi::property::queue::discard_events());
  auto out = shared<int>(1);
  const sycl::event done = discarding.fill(out.data(), 3, 1);
  done.wait();
  EXPECT_EQ(out[0], 3);
}

TEST_P(oneapi_specifications, error_codes_and_information) {
  for (const char *text : {"no:such:thing", "", ":", "cpu:gpu"})
    EXPECT_TRUE(throws(errc::runtime, {"filter_selector"}, [&] { return oneapi::filter_selector(text); }))
        << text;
  EXPECT_EQ(sycl::device(oneapi::filter_selector("::" + std::to_string(GetParam()))), device);
  namespace hints = sycl::ext::intel::property::queue;
  EXPECT_TRUE(throws(errc::invalid, {"immediate_command_list"}, [&] {
    return sycl::queue(device, {hints::immediate_command_list(), hints::no_immediate_command_list()});
  }));
  EXPECT_EQ(device.get_info<sycl::info::device::usm_system_allocations>(),
            device.has(sycl::aspect::usm_system_allocations));
  EXPECT_TRUE(device.get_info<sycl::info::device::usm_shared_allocations>());
}

TEST_P(oneapi_specifications, a_kernel_object_takes_a_plain_count) {
  queue.single_task<class own_kernel>([] {}).wait();
  const sycl::kernel_id id = sycl::get_kernel_id<own_kernel>();
  const sycl::kernel object =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {device}, {id})
          .get_kernel(id);
  // Only OpenCL's kernels can be launched so.
  EXPECT_TRUE(throws(errc::invalid, {"kernel object"},
                     [&] { queue.submit([&](sycl::handler &group) { group.parallel_for(8, object); }); }));
}
