#include "backends/opencl/native_memory.hpp"

namespace falx::opencl {
namespace {

struct format_pair {
  cl_channel_order order;
  cl_channel_type type;
  sycl::image_format format;
};

using enum sycl::image_format;
constexpr format_pair formats[] = {
    {CL_RGBA, CL_UNORM_INT8, r8g8b8a8_unorm},        {CL_RGBA, CL_UNORM_INT16, r16g16b16a16_unorm},
    {CL_RGBA, CL_SIGNED_INT8, r8g8b8a8_sint},        {CL_RGBA, CL_SIGNED_INT16, r16g16b16a16_sint},
    {CL_RGBA, CL_SIGNED_INT32, r32b32g32a32_sint},   {CL_RGBA, CL_UNSIGNED_INT8, r8g8b8a8_uint},
    {CL_RGBA, CL_UNSIGNED_INT16, r16g16b16a16_uint}, {CL_RGBA, CL_UNSIGNED_INT32, r32b32g32a32_uint},
    {CL_RGBA, CL_HALF_FLOAT, r16b16g16a16_sfloat},   {CL_RGBA, CL_FLOAT, r32g32b32a32_sfloat},
    {CL_BGRA, CL_UNORM_INT8, b8g8r8a8_unorm}};

cl_mem_object_type image_type(int dimensions) {
  constexpr cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                          CL_MEM_OBJECT_IMAGE3D};
  return types[dimensions - 1];
}

// OpenCL wants zero for the dimensions that an image lacks.
size_t pitch(const image_description &image, int dimension) {
  return dimension < image.dimensions ? image.layout.stride[dimension] : 0;
}

owned<cl_mem> make_image(cl_context owner, const image_description &image, void *texels_or_null) {
  const format_pair &pair = *std::ranges::find(formats, image.layout.format, &format_pair::format);
  const cl_image_format format{pair.order, pair.type};
  cl_image_desc description{};
  description.image_type = image_type(image.dimensions);
  description.image_width = image.layout.extent[0];
  description.image_height = image.layout.extent[1];
  description.image_depth = image.layout.extent[2];
  description.image_row_pitch = texels_or_null ? pitch(image, 1) : 0;
  description.image_slice_pitch = texels_or_null ? pitch(image, 2) : 0;
  return owned<cl_mem>(
      driver.clCreateImage.make(owner, CL_MEM_READ_WRITE | (texels_or_null ? CL_MEM_COPY_HOST_PTR : 0),
                                &format, &description, texels_or_null));
}

enum class direction : uint8_t { to_host, to_object };

// It does not block.
void enqueue_copy(cl_command_queue queue, cl_mem object, const host_view &view, direction way) {
  const auto copy = [&](const auto &of_buffer, const auto &of_image) {
    const size_t origin[3] = {};
    if (view.image)
      of_image(queue, object, CL_FALSE, origin, view.image->layout.extent, pitch(*view.image, 1),
               pitch(*view.image, 2), view.start, 0, nullptr, nullptr);
    else
      of_buffer(queue, object, CL_FALSE, 0, view.bytes, view.start, 0, nullptr, nullptr);
  };
  if (way == direction::to_host)
    copy(driver.clEnqueueReadBuffer, driver.clEnqueueReadImage);
  else
    copy(driver.clEnqueueWriteBuffer, driver.clEnqueueWriteImage);
}

// A buffer object lies over the host's memory. Copying between the two is how a driver is told to update one.
class command_objects final : public memory_objects {
public:
  command_objects(cl_context owner, cl_command_queue queue, bool ready)
      : owner_(owner), queue_(queue), ready_(ready) {}

  void *find(const host_view &view) override {
    object &known = objects_[{view.start, view.bytes}];
    if (!known.memory) known = {make(view), view};
    known.view.writes |= view.writes;
    return known.memory.get();
  }

  void copy_back() override {
    keep_order();
    for (const auto &[place, each] : objects_)
      if (each.view.writes) enqueue_copy(queue_, each.memory.get(), each.view, direction::to_host);
  }

private:
  struct object {
    owned<cl_mem> memory;
    host_view view;
  };

  // A queue of the program's own may be out of order.
  void keep_order() const { driver.clEnqueueBarrierWithWaitList(queue_, 0, nullptr, nullptr); }

  owned<cl_mem> make(const host_view &view) const {
    owned<cl_mem> made =
        view.image ? make_image(owner_, *view.image, ready_ ? view.start : nullptr)
                   : owned<cl_mem>(driver.clCreateBuffer.make(owner_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                                              view.bytes, view.start));
    if (ready_) return made;
    enqueue_copy(queue_, made.get(), view, direction::to_object);
    keep_order();
    return made;
  }

  cl_context owner_;
  cl_command_queue queue_;
  bool ready_;
  std::map<std::pair<std::byte *, size_t>, object> objects_;
};

class opencl_memory final : public native_memory {
public:
  explicit opencl_memory(opencl_executor &engine) : engine_(engine) {}

  std::unique_ptr<memory_objects> open(void *stream, bool ready) override {
    return std::make_unique<command_objects>(engine_.owner().handle(), static_cast<cl_command_queue>(stream),
                                             ready);
  }

  size_t measure_buffer(void *object) override {
    check(object, CL_MEM_OBJECT_BUFFER, "a buffer");
    return ask<size_t>(object, CL_MEM_SIZE);
  }

  image_layout measure_image(void *object, int dimensions) override {
    check(object, image_type(dimensions), concat("a ", dimensions, "D image"));
    auto *image = static_cast<cl_mem>(object);
    const auto native = driver.clGetImageInfo.get<cl_image_format>(image, CL_IMAGE_FORMAT);
    const auto *found = std::ranges::find_if(formats, [&](const format_pair &each) {
      return each.order == native.image_channel_order && each.type == native.image_channel_data_type;
    });
    if (found == std::end(formats))
      fail(error_kind::invalid, "the format of the cl_mem is none of sycl::image_format's.");
    constexpr cl_image_info extents[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
    image_layout layout{found->format};
    for (int d = 0; d < dimensions; ++d)
      layout.extent[d] = driver.clGetImageInfo.get<size_t>(image, extents[d]);
    return layout;
  }

  bool host_may_write(void *object) override {
    return !(ask<cl_mem_flags>(object, CL_MEM_FLAGS) & CL_MEM_HOST_READ_ONLY);
  }

  void read(void *object, const host_view &to) override { copy_alone(object, to, direction::to_host); }
  void write(void *object, const host_view &from) override { copy_alone(object, from, direction::to_object); }

private:
  template <class T> static T ask(void *object, cl_uint query) {
    return driver.clGetMemObjectInfo.get<T>(static_cast<cl_mem>(object), query);
  }

  void check(void *object, cl_mem_object_type type, const std::string &kind) const {
    engine_.owner().check_same(ask<cl_context>(object, CL_MEM_CONTEXT), "cl_mem");
    if (ask<cl_mem_object_type>(object, CL_MEM_TYPE) != type)
      fail(error_kind::invalid, "the cl_mem is not ", kind, ".");
    if (ask<cl_mem_flags>(object, CL_MEM_FLAGS) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
      fail(error_kind::invalid,
           "the flags of the cl_mem forbid the host to read it, and Falx works on a copy.");
  }

  void copy_alone(void *object, const host_view &view, direction way) const {
    const owned<cl_command_queue> queue(
        driver.clCreateCommandQueueWithProperties.make(engine_.owner().handle(), engine_.device(), nullptr));
    enqueue_copy(queue.get(), static_cast<cl_mem>(object), view, way);
    driver.clFinish(queue.get());
  }

  opencl_executor &engine_;
};

} // namespace

std::unique_ptr<native_memory> make_native_memory(opencl_executor &engine) {
  return std::make_unique<opencl_memory>(engine);
}

} // namespace falx::opencl
