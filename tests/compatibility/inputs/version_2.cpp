// Uses every symbol of the version FALX_2, and checks what it can on the CPU. Once that version is released,
// never build its two binaries again:
//   falx++ -Oz -c version_2.cpp
//   falx++ -s -fsycl-targets=native_cpu version_2.o -o version_2
#include <sycl/sycl.hpp>

#include <array>

#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__)

constexpr sycl::specialization_id<int> factor(1);
sycl::ext::oneapi::experimental::device_global<int> variable;
class scaling;

namespace {

using sycl::errc;
namespace info = sycl::info;
constexpr auto opencl = sycl::backend::opencl;

int failures = 0;

void expect(bool holds, const char *what) {
  if (!holds) std::printf("wrong: %s\n", what);
  failures += !holds;
}

template <class Action> bool throws(errc code, Action action) {
  try {
    action();
  } catch (const sycl::exception &problem) {
    return problem.code() == code && *problem.what() != '\0';
  }
  return false;
}

void devices(const sycl::device &cpu) {
  const sycl::platform platform = cpu.get_platform();
  EXPECT(sycl::platform::get_platforms().back() == platform);
  EXPECT(platform.get_info<info::platform::name>() == "Falx CPU");
  EXPECT(platform.get_devices() == sycl::device::get_devices(info::device_type::cpu));
  EXPECT(platform.khr_get_default_context().get_devices().at(0) == cpu);
  EXPECT(cpu.is_cpu() && cpu.get_info<info::device::device_type>() == info::device_type::cpu);
  EXPECT(cpu.get_info<info::device::sub_group_sizes>().back() == 32);
  EXPECT(cpu.get_info<info::device::max_work_item_sizes<2>>()[1] >= 1024);
  EXPECT(cpu.get_info<info::device::aspects>().front() == sycl::aspect::cpu);
  EXPECT(cpu.get_info<info::device::extensions>().empty());
  EXPECT(sycl::device(sycl::ext::oneapi::filter_selector("cpu")) == cpu);
  EXPECT(sycl::device(sycl::ext::falx::selector("rank")) == cpu);
  EXPECT(sycl::device(sycl::aspect_selector({sycl::aspect::cpu})) == cpu);
  EXPECT(cpu.create_sub_devices<info::partition_property::partition_equally>(1)
             .at(0)
             .get_info<info::device::parent_device>() == cpu);
  EXPECT(!cpu.ext_oneapi_can_access_peer(cpu));
  EXPECT(throws(errc::feature_not_supported, [&] { cpu.ext_oneapi_enable_peer_access(cpu); }));
  std::ostringstream text;
  text << cpu.get_backend();
  EXPECT(text.str() == "native_cpu");
}

void exceptions(const sycl::device &cpu) {
  struct own {
    int value;
  };
  std::string seen;
  const sycl::context context(cpu, [&](const sycl::exception_list &errors) {
    for (const std::exception_ptr &each : errors) {
      try {
        std::rethrow_exception(each);
      } catch (const std::logic_error &problem) {
        seen += problem.what();
      }
    }
  });
  sycl::queue queue(context, cpu, sycl::property::queue::in_order());
  EXPECT(queue.is_in_order() && !context.has_property<sycl::property::queue::in_order>());
  queue.submit([](sycl::handler &group) { group.host_task([] { throw std::out_of_range("first"); }); })
      .wait_and_throw();
  EXPECT(seen == "first");
  queue.submit([](sycl::handler &group) { group.host_task([] { throw own{3}; }); });
  int values = 0;
  const auto add_thrown = [&](auto action) {
    try {
      action();
    } catch (const own &thrown) {
      values += thrown.value;
    }
  };
  add_thrown([&] { queue.wait_and_throw(); });
  add_thrown([] { return sycl::device([](const sycl::device &) -> int { throw own{40}; }); });
  add_thrown([&] { queue.submit([](sycl::handler &) { throw own{500}; }); });
  EXPECT(values == 543);

  const sycl::exception made(context, errc::kernel, std::string("made"));
  EXPECT(made.get_context() == context && made.what() == std::string("made"));
  EXPECT(made.category() == sycl::sycl_category() && made.code().message() == "kernel error");
  EXPECT(throws(errc::invalid, [&] { queue.get_property<sycl::property::queue::enable_profiling>(); }));
}

void unified_memory(sycl::queue &queue) {
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> values(8, {queue});
  int *sum = sycl::malloc_host<int>(1, queue.get_context());
  EXPECT(sycl::get_pointer_type(sum, queue.get_context()) == sycl::usm::alloc::host);
  EXPECT(sycl::get_pointer_device(values.data(), queue.get_context()) == queue.get_device());
  const sycl::event filled = queue.fill(values.data(), 3, 8, queue.memset(sum, 0, sizeof *sum));
  queue.mem_advise(sum, sizeof *sum, 0, queue.prefetch(sum, sizeof *sum));
  const sycl::event added =
      queue.parallel_for(8, filled, sycl::reduction(sum, sycl::plus<>()),
                         [in = values.data()](size_t i, auto &total) { total += in[i]; });
  queue.copy(sum, variable, 1, 0, added);
  queue.ext_oneapi_submit_barrier();
  queue.single_task([=] { *sum = variable + 1; }).wait();
  EXPECT(*sum == 25);
  EXPECT(added.get_wait_list() == std::vector{filled} && added.get_backend() == sycl::event().get_backend());
  EXPECT(added.get_info<info::event::command_execution_status>() == info::event_command_status::complete);
  EXPECT(added.get_profiling_info<info::event_profiling::command_end>() >=
         filled.get_profiling_info<info::event_profiling::command_start>());
  queue.wait();
  EXPECT(queue.khr_empty());
  sycl::free(sum, queue);
}

template <class T> struct counting_allocator : std::allocator<T> {
  T *allocate(std::size_t count) {
    ++*calls;
    return std::allocator<T>::allocate(count);
  }
  int *calls;
};

void buffers(sycl::queue &queue) {
  std::mutex mutex;
  int allocations = 0;
  std::vector<int> values(64, 2), final_values(64);
  const auto part = std::make_shared<std::array<int, 32>>();
  {
    sycl::buffer whole(values, sycl::property::buffer::use_mutex(mutex));
    EXPECT(whole.get_property<sycl::property::buffer::use_mutex>().get_mutex_ptr() == &mutex);
    whole.set_write_back(true);
    whole.set_final_data(final_values.begin());
    sycl::buffer<int> upper(whole, 32, 32);
    EXPECT(upper.is_sub_buffer() && upper.reinterpret<char>().size() == 128);
    sycl::buffer<int, 1, counting_allocator<int>> spare(32, counting_allocator<int>{{}, &allocations});
    const sycl::accessor placeholder(spare, sycl::write_only, sycl::no_init);
    EXPECT(placeholder.has_property<sycl::property::no_init>());
    queue.fill(placeholder, 5);
    queue.submit([&](sycl::handler &group) { group.copy(spare.get_access(group), upper.get_access(group)); });
    queue.update_host(sycl::accessor(whole));
    queue.submit([&](sycl::handler &group) {
      group.require(placeholder);
      group.host_task([=] { placeholder[31] = 6; });
    });
    queue.submit([&](sycl::handler &group) {
      group.copy(spare.get_access(group), std::shared_ptr<int>(part, part->data()));
    });
    queue.wait();
    EXPECT(sycl::host_accessor(spare)[31] == 6);
  }
  EXPECT(final_values[31] == 2 && final_values[32] == 5 && part->back() == 6 && allocations == 1);

  std::array<float, 4> texel = {1, 2, 3, 4};
  sycl::unsampled_image<1> image(texel.data(), sycl::image_format::r32g32b32a32_sfloat, 1);
  queue.submit([&](sycl::handler &group) {
    const auto texels = image.get_access<sycl::float4, sycl::access_mode::read>(group);
    const sycl::stream output(64, 64, group);
    group.single_task([=] { output << "streamed " << texels.read(0).z() << sycl::endl; });
  });
}

void bundles(sycl::queue &queue) {
  using sycl::bundle_state;
  const sycl::kernel_id id = sycl::get_kernel_id<scaling>();
  EXPECT(std::string(id.get_name()) == "scaling" &&
         sycl::is_compatible(sycl::get_kernel_ids(), queue.get_device()));
  EXPECT(sycl::has_kernel_bundle<bundle_state::input>(queue.get_context(), {id}));
  auto input = sycl::get_kernel_bundle<bundle_state::input>(queue.get_context(), {id});
  input.set_specialization_constant<factor>(3);
  const auto built = sycl::build(sycl::join(std::vector{input}));
  EXPECT(!built.empty() && built.has_kernel(id) && built.begin()->has_kernel(id));
  EXPECT(built.has_specialization_constant<factor>() && built.get_specialization_constant<factor>() == 3);
  const sycl::kernel kernel = built.get_kernel(id);
  EXPECT(kernel.get_kernel_bundle() == built && kernel.get_context() == queue.get_context());
  EXPECT(kernel.get_info<info::kernel_device_specific::compile_work_group_size>(
             built.get_devices().at(0))[0] == 16);

  int *out = sycl::malloc_shared<int>(16, queue);
  for (const bool from_bundle : {true, false}) {
    queue
        .submit([&](sycl::handler &group) {
          if (from_bundle) {
            group.use_kernel_bundle(built);
          } else {
            group.set_specialization_constant<factor>(4);
            EXPECT(group.get_specialization_constant<factor>() == 4);
          }
          const sycl::local_accessor<int> tile(16, group);
          group.parallel_for<scaling>(
              sycl::nd_range<1>(16, 16),
              [=](sycl::nd_item<1> item, sycl::kernel_handler constants) [[sycl::reqd_work_group_size(16)]] {
                const size_t own = item.get_local_id(0);
                tile[own] = static_cast<int>(sycl::sqrt(static_cast<float>(own * own)));
                sycl::group_barrier(item.get_group());
                out[own] = tile[15 - own] * constants.get_specialization_constant<factor>() +
                           sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
              });
        })
        .wait();
    EXPECT(out[0] == (from_bundle ? 61 : 76));
  }
  sycl::free(out, queue);
}

// The CPU has no native objects, so each call gets as far as its check of the back end.
void natives(sycl::queue &queue) {
  const sycl::context context = queue.get_context();
  constexpr errc mismatch = errc::backend_mismatch;
  EXPECT(throws(mismatch, [&] { sycl::get_native<opencl>(context); }));
  EXPECT(throws(mismatch, [&] { sycl::make_event<opencl>({}, context); }));
  EXPECT(throws(mismatch, [&] { sycl::make_buffer<opencl, int>(nullptr, context); }));
  EXPECT(throws(mismatch, [&] { sycl::make_unsampled_image<opencl, 2>(nullptr, context); }));
  EXPECT(throws(mismatch, [&] { sycl::opencl::has_extension(queue.get_device(), "cl_khr_fp64"); }));
  EXPECT(throws(errc::runtime, [] { sycl::opencl::get_reference_count(static_cast<_cl_event *>(nullptr)); }));
  EXPECT(sycl::opencl::get_error_code(
             sycl::exception(errc::runtime, "x failed with CL_INVALID_VALUE (-30)")) == -30);
  EXPECT(throws(errc::kernel_argument,
                [&] { queue.submit([](sycl::handler &group) { group.set_arg(0, 1); }); }));
  bool refused = false;
  queue
      .submit([&](sycl::handler &group) {
        group.ext_codeplay_enqueue_native_command([&](sycl::interop_handle handle) {
          refused = handle.get_backend() == sycl::backend::native_cpu &&
                    throws(mismatch, [&] { handle.get_native_queue<sycl::backend::cuda>(); });
        });
      })
      .wait();
  EXPECT(refused);
}

// Host code links these where it has functions that kernels call, and may call a few itself.
#define BUILTIN(name) reinterpret_cast<void (*)()>(&name)
// clang-format off
[[gnu::used, gnu::retain]] void (*const builtins[])() = {
    BUILTIN(__falx_address_space_of), BUILTIN(__falx_atomic), BUILTIN(__falx_atomic_compare_exchange),
    BUILTIN(__falx_ballot), BUILTIN(__falx_combine_lanes), BUILTIN(__falx_fence), BUILTIN(__falx_for_each_item),
    BUILTIN(__falx_global_id), BUILTIN(__falx_global_offset), BUILTIN(__falx_global_size),
    BUILTIN(__falx_group_barrier), BUILTIN(__falx_group_count), BUILTIN(__falx_group_id),
    BUILTIN(__falx_group_is_one_thread), BUILTIN(__falx_group_size), BUILTIN(__falx_kernel),
    BUILTIN(__falx_local_id), BUILTIN(__falx_local_linear_id), BUILTIN(__falx_local_memory),
    BUILTIN(__falx_name_kernel), BUILTIN(__falx_on_device), BUILTIN(__falx_private_block),
    BUILTIN(__falx_reduction_scratch), BUILTIN(__falx_reserve_private), BUILTIN(__falx_rsqrt),
    BUILTIN(__falx_rsqrtf), BUILTIN(__falx_shuffle), BUILTIN(__falx_specialization_constant),
    BUILTIN(__falx_static_local_memory), BUILTIN(__falx_sub_group_barrier), BUILTIN(__falx_sub_group_capacity),
    BUILTIN(__falx_work_item_scope),
    BUILTIN(__falx_write_record),};
// clang-format on

void host_builtins() {
  int value = 1;
  sycl::atomic_ref<int, sycl::memory_order::seq_cst, sycl::memory_scope::system> shared(value);
  int expected = shared += 2;
  EXPECT(shared.compare_exchange_strong(expected, 7) && value == 7 && sycl::rsqrt(4.0) == 0.5);
}

} // namespace

int main() {
  const sycl::device cpu(sycl::cpu_selector_v);
  sycl::queue queue(cpu, sycl::property::queue::enable_profiling());
  devices(cpu);
  exceptions(cpu);
  unified_memory(queue);
  buffers(queue);
  bundles(queue);
  natives(queue);
  host_builtins();
  std::puts(failures == 0 ? "ok" : "wrong");
  return failures;
}
