// OpenCL interoperability, and what else needs a real OpenCL device beside the native CPU.
#include "support/throws.hpp"

#include <sycl/backend/opencl.hpp>

#include <gmock/gmock.h>

extern "C" SYCL_EXTERNAL int *mix_all(int *out, int *staged, int *own, int8_t small, float part);

namespace {

using sycl::bundle_state;
using sycl::errc;
using sycl::opencl::get_reference_count;
using testing::Each;
using testing::ElementsAre;
constexpr auto opencl = sycl::backend::opencl;

sycl::device device_of(sycl::backend wanted) {
  return sycl::device([=](const sycl::device &each) { return each.get_backend() == wanted ? 1 : -1; });
}

const char *const scale_source = R"(
  kernel void scale(global int *values, local int *staged, int factor) {
    staged[get_local_id(0)] = values[get_global_id(0)] * factor;
    values[get_global_id(0)] = staged[get_local_id(0)];
  }
  kernel void place(global int *values) {
    values[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 10 * get_global_id(1) + get_global_id(0);
  })";

// Each test runs in Falx's own cl_context, and in one of the program's.
class interop : public testing::TestWithParam<bool> {
protected:
  sycl::context make_context() const {
    if (!GetParam()) return sycl::context(device);
    cl_context own = clCreateContext(nullptr, 1, &native_device, nullptr, nullptr, nullptr);
    sycl::context made = sycl::make_context<opencl>(own);
    clReleaseContext(own);
    return made;
  }

  cl_program program_of(const char *source) const {
    return clCreateProgramWithSource(native_context, 1, &source, nullptr, nullptr);
  }

  template <bundle_state State> sycl::kernel_bundle<State> bundle_of(const char *source) const {
    return sycl::make_kernel_bundle<opencl, State>(program_of(source), context);
  }

  sycl::kernel kernel_of(const sycl::kernel_bundle<bundle_state::executable> &bundle,
                         const char *name) const {
    return sycl::make_kernel<opencl>(clCreateKernel(sycl::get_native<opencl>(bundle).at(0), name, nullptr),
                                     context);
  }

  cl_mem memory_of(std::vector<int> values) const {
    return clCreateBuffer(native_context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data(),
                          nullptr);
  }

  std::vector<int> contents_of(cl_mem memory, size_t count) const {
    std::vector<int> values(count);
    clEnqueueReadBuffer(sycl::get_native<opencl>(queue), memory, CL_TRUE, 0, count * sizeof(int),
                        values.data(), 0, nullptr, nullptr);
    return values;
  }

  sycl::device device = device_of(opencl);
  cl_device_id native_device = sycl::get_native<opencl>(device);
  sycl::context context = make_context();
  cl_context native_context = sycl::get_native<opencl>(context);
  sycl::queue queue{context, device};
};

INSTANTIATE_TEST_SUITE_P(, interop, testing::Bool());

void add(sycl::queue &queue, sycl::buffer<int> &values, int term) {
  queue.submit([&](sycl::handler &group) {
    group.parallel_for(values.size(),
                       [all = values.get_access(group), term](size_t i) { all[i] = 2 * all[i] + term; });
  });
}

} // namespace

TEST_P(interop, objects_go_out_and_come_back) {
  EXPECT_EQ(sycl::make_device<opencl>(native_device), device);
  EXPECT_EQ(sycl::make_platform<opencl>(sycl::get_native<opencl>(device.get_platform())),
            device.get_platform());
  EXPECT_THAT(context.get_devices(), ElementsAre(device));
  EXPECT_EQ(queue.get_device(), device);
  cl_context of_queue = nullptr;
  clGetCommandQueueInfo(sycl::get_native<opencl>(queue), CL_QUEUE_CONTEXT, sizeof(cl_context), &of_queue,
                        nullptr);
  EXPECT_EQ(of_queue, native_context);

  const cl_uint before = get_reference_count(native_context);
  EXPECT_EQ(sycl::get_native<opencl>(sycl::make_context<opencl>(native_context)), native_context);
  EXPECT_EQ(get_reference_count(native_context), before + 1);

  EXPECT_TRUE(sycl::opencl::has_extension(device.get_platform(), "cl_khr_icd"));
  EXPECT_TRUE(sycl::opencl::has_extension(device, "cl_khr_fp64"));
  EXPECT_FALSE(sycl::opencl::has_extension(device, "cl_khr_fp6"));
  const sycl::device other = device_of(sycl::backend::native_cpu);
  EXPECT_TRUE(
      throws(errc::backend_mismatch, {"'opencl'"}, [&] { sycl::get_native<opencl>(sycl::queue(other)); }));
  EXPECT_TRUE(throws(errc::backend_mismatch, {"'opencl'"}, [&] { sycl::opencl::has_extension(other, "x"); }));
}

TEST_P(interop, a_queue_of_the_programs_own_is_ordered_with_its_commands_and_then_released) {
  for (const cl_queue_properties order : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, order, 0};
    cl_command_queue own =
        clCreateCommandQueueWithProperties(native_context, native_device, properties, nullptr);
    cl_event gate = clCreateUserEvent(native_context, nullptr);
    int *value = sycl::malloc_host<int>(1, context);
    *value = 1;
    {
      sycl::queue adopted = sycl::make_queue<opencl>(own, context);
      EXPECT_EQ(adopted.is_in_order(), order == 0);
      clEnqueueBarrierWithWaitList(own, 1, &gate, nullptr);
      EXPECT_FALSE(adopted.khr_empty());
      adopted.single_task(adopted.single_task([=] { *value += 2; }), [=] { *value *= 5; });
      EXPECT_EQ(*value, 1);
      clSetUserEventStatus(gate, CL_COMPLETE);
      adopted.wait();
      EXPECT_EQ(*value, 15);
    }
    clReleaseCommandQueue(own);
    sycl::free(value, context);
  }
}

TEST_P(interop, events_order_commands_in_both_directions) {
  int *value = sycl::malloc_host<int>(1, context);
  *value = 0;
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  const sycl::event opened = sycl::make_event<opencl>({gate}, context);
  EXPECT_THAT(sycl::get_native<opencl>(opened), ElementsAre(gate));
  const sycl::event written = queue.single_task(opened, [=] { *value = 7; });
  EXPECT_EQ(written.get_info<sycl::info::event::command_execution_status>(),
            sycl::info::event_command_status::submitted);
  clSetUserEventStatus(gate, CL_COMPLETE);
  const std::vector<cl_event> natives = sycl::get_native<opencl>(written);
  ASSERT_EQ(clWaitForEvents(natives.size(), natives.data()), CL_SUCCESS);
  EXPECT_EQ(*value, 7);
  sycl::free(value, context);
}

TEST_P(interop, events_that_are_never_set_hold_up_nothing_else) {
  constexpr int more_than_host_threads = 1100;
  cl_event never_set = clCreateUserEvent(native_context, nullptr);
  for (int i = 0; i < more_than_host_threads; ++i) sycl::make_event<opencl>({never_set}, context);
  bool ran = false;
  queue.submit([&](sycl::handler &group) { group.host_task([&] { ran = true; }); }).wait();
  EXPECT_TRUE(ran);
}

TEST_P(interop, a_buffer_waits_for_its_cl_mem_and_writes_back) {
  cl_mem memory = memory_of({1, 2, 3});
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  {
    auto values = sycl::make_buffer<opencl, int>(memory, context, sycl::make_event<opencl>({gate}, context));
    EXPECT_EQ(values.size(), 3U);
    EXPECT_THAT(sycl::get_native<opencl>(values), ElementsAre(memory));
    add(queue, values, 1);
    const int late = 50;
    clEnqueueWriteBuffer(sycl::get_native<opencl>(queue), memory, CL_TRUE, 0, sizeof late, &late, 0, nullptr,
                         nullptr);
    clFinish(sycl::get_native<opencl>(queue));
    clSetUserEventStatus(gate, CL_COMPLETE);
  }
  EXPECT_THAT(contents_of(memory, 3), ElementsAre(101, 5, 7));

  cl_context foreign = clCreateContext(nullptr, 1, &native_device, nullptr, nullptr, nullptr);
  EXPECT_TRUE(throws(errc::invalid, {"another cl_context"}, [&] {
    sycl::make_buffer<opencl, int>(clCreateBuffer(foreign, 0, 4, nullptr, nullptr), context);
  }));
  EXPECT_TRUE(throws(errc::invalid, {"not a 2D image"},
                     [&] { sycl::make_unsampled_image<opencl, 2>(memory, context); }));
}

TEST_P(interop, images_keep_their_texels) {
  std::vector<sycl::int4> texels = {sycl::int4(1), sycl::int4(2), sycl::int4(3),
                                    sycl::int4(4), sycl::int4(5), sycl::int4(6)};
  const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = 3;
  shape.image_height = 2;
  cl_mem memory =
      clCreateImage(native_context, CL_MEM_COPY_HOST_PTR, &format, &shape, texels.data(), nullptr);
  {
    auto image = sycl::make_unsampled_image<opencl, 2>(memory, context);
    EXPECT_EQ(image.get_range(), sycl::range(3, 2));
    const auto all = image.get_host_access<sycl::int4, sycl::access_mode::read_write>();
    all.write(sycl::int2(0, 1), all.read(sycl::int2(2, 0)) * 10);
  }
  auto sampled = sycl::make_sampled_image<opencl, 2>(memory, context,
                                                     {sycl::addressing_mode::clamp,
                                                      sycl::coordinate_normalization_mode::unnormalized,
                                                      sycl::filtering_mode::nearest});
  EXPECT_EQ(sampled.get_host_access<sycl::int4>().read(sycl::float2(0.5F, 1.5F))[3], 30);
}

TEST_P(interop, an_opencl_kernel_runs_between_sycl_kernels) {
  const auto bundle = bundle_of<bundle_state::executable>(scale_source);
  const sycl::kernel scale = kernel_of(bundle, "scale");
  EXPECT_FALSE(bundle.empty());
  EXPECT_EQ(scale.get_info<sycl::info::kernel::num_args>(), 3U);
  EXPECT_GE(scale.get_info<sycl::info::kernel_device_specific::work_group_size>(device), 8U);
  std::vector<int> host(64, 1);
  {
    sycl::buffer values(host);
    add(queue, values, 1);
    queue.submit([&](sycl::handler &group) {
      group.set_args(sycl::accessor(values, group), sycl::local_accessor<int>(8, group), 10);
      group.parallel_for(sycl::nd_range<1>(64, 8), scale);
    });
    add(queue, values, 2);
  }
  EXPECT_THAT(host, Each(62));

  int *places = sycl::malloc_shared<int>(6, queue);
  queue
      .submit([&](sycl::handler &group) {
        group.set_arg(0, places);
        group.parallel_for(sycl::range(2, 3), kernel_of(bundle, "place"));
      })
      .wait();
  EXPECT_THAT(std::vector(places, places + 6), ElementsAre(0, 1, 2, 10, 11, 12));
  sycl::free(places, queue);
  EXPECT_TRUE(throws(errc::kernel_argument, {"3 arguments", "index 3"}, [&] {
    queue.submit([&](sycl::handler &group) {
      group.set_arg(3, 1);
      group.single_task(scale);
    });
  }));
}

TEST_P(interop, programs_are_compiled_and_linked_as_their_bundles_are) {
  const auto caller = sycl::compile(bundle_of<bundle_state::input>(
      "int answer(void); kernel void ask(global int *out) { *out = answer(); }"));
  const auto linked =
      sycl::link(std::vector{caller, bundle_of<bundle_state::object>("int answer(void) { return 42; }")});
  sycl::buffer<int> out(1);
  queue.submit([&](sycl::handler &group) {
    group.set_arg(0, sycl::accessor(out, group));
    group.single_task(kernel_of(linked, "ask"));
  });
  EXPECT_EQ(out.get_host_access()[0], 42);
  EXPECT_TRUE(throws(errc::invalid, {"beyond the state"}, [&] {
    sycl::make_kernel_bundle<opencl, bundle_state::object>(sycl::get_native<opencl>(linked)[0], context);
  }));
}

TEST_P(interop, a_sycl_kernel_calls_the_opencl_c_that_it_is_linked_with) {
  const auto own =
      sycl::get_kernel_bundle<bundle_state::object>(context, {sycl::get_kernel_id<class calls_opencl_c>()});
  const auto run = [&](const sycl::kernel_bundle<bundle_state::executable> &bundle) {
    std::vector<int> host = {1, 2, 3, 4};
    sycl::buffer values(host);
    queue.submit([&](sycl::handler &group) {
      group.use_kernel_bundle(bundle);
      const sycl::accessor all(values, group);
      const sycl::local_accessor<int> staged(4, group);
      group.parallel_for<calls_opencl_c>(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
        const size_t me = item.get_local_id(0);
        int copy = all[me];
        staged[me] = 10;
        int *result = mix_all(&all[me], &staged[me], &copy, static_cast<int8_t>(-copy), 0.5F);
        *result += copy;
      });
    });
    values.get_host_access();
    return host;
  };
  const auto linked_with = [&](const std::string &operation) {
    const std::string source =
        "global int *mix_all(global int *out, local int *staged, private int *own, char small, float part) {"
        "  *out = *staged * part " +
        operation + " small; *own *= 100; return out; }";
    return sycl::link(std::vector{own, bundle_of<bundle_state::object>(source.c_str())});
  };
  EXPECT_THAT(run(linked_with("+")), ElementsAre(104, 203, 302, 401));
  EXPECT_THAT(run(linked_with("-")), ElementsAre(106, 207, 308, 409));
  EXPECT_TRUE(throws(errc::build, {"mix_all"}, [&] { run(sycl::link(own)); }));
}

TEST_P(interop, image_accessors_give_opencl_images) {
  const auto bundle = bundle_of<bundle_state::executable>(R"(
    kernel void twice(read_only image2d_t from, write_only image2d_t to) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagei(to, at, 2 * read_imagei(from, at));
    })");
  const std::vector<sycl::int4> padded = {sycl::int4(1), sycl::int4(2), sycl::int4(0),
                                          sycl::int4(3), sycl::int4(4), sycl::int4(0)};
  const auto format = sycl::image_format::r32b32g32a32_sint;
  sycl::sampled_image<2> from(padded.data(), format, {}, sycl::range(2, 2),
                              sycl::range(3 * sizeof(sycl::int4)));
  sycl::unsampled_image<2> to(format, sycl::range(2, 2));
  queue.submit([&](sycl::handler &group) {
    group.set_args(from.get_access<sycl::int4>(group),
                   to.get_access<sycl::int4, sycl::access_mode::write>(group));
    group.parallel_for(sycl::range(2, 2), kernel_of(bundle, "twice"));
  });
  queue.submit([&](sycl::handler &group) {
    group.host_task([source = from.get_access<sycl::int4>(group),
                     target = to.get_access<sycl::int4, sycl::access_mode::write>(group)](
                        sycl::interop_handle handle) {
      const size_t last[] = {1, 1, 0}, first[] = {0, 0, 0}, one[] = {1, 1, 1};
      clEnqueueCopyImage(handle.get_native_queue<opencl>(), handle.get_native_mem<opencl>(source).at(0),
                         handle.get_native_mem<opencl>(target).at(0), last, first, one, 0, nullptr, nullptr);
    });
  });
  const auto texels = to.get_host_access<sycl::int4, sycl::access_mode::read>();
  const auto at = [&](int x, int y) { return texels.read(sycl::int2(x, y))[3]; };
  EXPECT_THAT((std::array{at(0, 0), at(1, 0), at(0, 1), at(1, 1)}), ElementsAre(4, 4, 6, 8));
}

TEST_P(interop, a_failed_build_has_the_drivers_log_and_code) {
  try {
    bundle_of<bundle_state::executable>("kernel void broken(void) { no_such_name = 1; }");
    ADD_FAILURE() << "it was built";
  } catch (const sycl::exception &problem) {
    EXPECT_EQ(problem.code(), errc::build);
    EXPECT_THAT(problem.what(), testing::HasSubstr("no_such_name"));
    EXPECT_EQ(sycl::opencl::get_error_code(problem), CL_BUILD_PROGRAM_FAILURE);
  }
  EXPECT_EQ(sycl::opencl::get_error_code(sycl::exception(errc::invalid, "other (-5)")), CL_SUCCESS);
}

TEST_P(interop, a_host_task_works_on_the_cl_mem_of_an_accessor) {
  std::vector<int> host(4, 1);
  {
    sycl::buffer values(host);
    add(queue, values, 1);
    queue.submit([&](sycl::handler &group) {
      group.host_task([&, all = values.get_access(group)](sycl::interop_handle handle) {
        EXPECT_EQ(handle.get_native_device<opencl>(), native_device);
        EXPECT_EQ(handle.get_native_context<opencl>(), native_context);
        const int nine = 9;
        clEnqueueFillBuffer(handle.get_native_queue<opencl>(), handle.get_native_mem<opencl>(all).at(0),
                            &nine, sizeof nine, 0, 2 * sizeof nine, 0, nullptr, nullptr);
      });
    });
    add(queue, values, 0);
  }
  EXPECT_THAT(host, ElementsAre(18, 18, 6, 6));
}

TEST_P(interop, a_sycl_kernel_has_a_cl_kernel) {
  queue.single_task<class visible>([] {}).wait();
  const auto bundle = sycl::get_kernel_bundle<visible, bundle_state::executable>(context);
  cl_program of_kernel = nullptr;
  clGetKernelInfo(sycl::get_native<opencl>(bundle.get_kernel<visible>()), CL_KERNEL_PROGRAM,
                  sizeof(cl_program), &of_kernel, nullptr);
  EXPECT_THAT(sycl::get_native<opencl>(bundle), ElementsAre(of_kernel));
}

// The user event holds up the driver's queue, so nothing before `wait` can have blocked.
TEST_P(interop, a_native_command_works_on_a_buffer_in_stream_order) {
  sycl::queue in_order(context, device, sycl::property::queue::in_order());
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  int *untouched = sycl::malloc_shared<int>(1, in_order);
  *untouched = 0;
  std::vector<int> values(8, 1);
  {
    sycl::buffer buffer(values);
    in_order.submit([&](sycl::handler &group) {
      group.ext_codeplay_enqueue_native_command(
          [=, all = buffer.get_access(group)](sycl::interop_handle handle) {
            cl_command_queue stream = handle.get_native_queue<opencl>();
            cl_mem memory = handle.get_native_mem<opencl>(all).at(0);
            const int seven = 7;
            clEnqueueFillBuffer(stream, memory, &seven, sizeof seven, 0, 2 * sizeof seven, 1, &gate, nullptr);
            clEnqueueCopyBuffer(stream, memory, memory, sizeof seven, 6 * sizeof seven, 2 * sizeof seven, 0,
                                nullptr, nullptr);
          });
    });
    in_order.single_task([=] { *untouched = 1; });
    EXPECT_FALSE(in_order.khr_empty());
    EXPECT_EQ(*untouched, 0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    in_order.submit([&](sycl::handler &group) {
      group.parallel_for(8, [all = buffer.get_access(group)](size_t i) { all[i] *= 2; });
    });
  }
  EXPECT_THAT(values, ElementsAre(14, 14, 2, 2, 2, 2, 14, 2));
  clReleaseEvent(gate);
  sycl::free(untouched, in_order);
}

TEST_P(interop, one_buffer_passes_between_back_ends_and_contexts) {
  sycl::queue native(device_of(sycl::backend::native_cpu));
  sycl::queue usual(device);
  std::vector<int> host(1000, 0);
  {
    sycl::buffer values(host);
    int term = 0;
    for (sycl::queue *each : {&queue, &native, &usual, &queue, &usual, &native}) add(*each, values, ++term);
  }
  EXPECT_THAT(host, Each(120));
}

TEST_P(interop, printf_and_a_trap_reach_the_host) {
  testing::internal::CaptureStdout();
  int *limit = sycl::malloc_shared<int>(1, queue);
  *limit = 1;
  const auto run = [&] {
    queue
        .single_task([=] {
          const char *const words[] = {"first", "a second one"};
          printf("%d%% %-6s|%*lld %.2f %c\n", -3, words[*limit], 4, 1LL << 40, 0.125 + *limit, 'x');
          if (*limit == 0) __builtin_trap();
        })
        .wait();
  };
  run();
  *limit = 0;
  EXPECT_TRUE(throws(errc::runtime, {"trapped", "opencl_interop.cpp"}, run));
  EXPECT_THAT(
      testing::internal::GetCapturedStdout(),
      testing::MatchesRegex("-3% a second one\\|1099511627776 1.12 x\n-3% first \\|1099511627776 0.12 x\n"));
  sycl::free(limit, queue);
}
