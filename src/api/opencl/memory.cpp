// Buffers and images that are made from a cl_mem. They work on a copy, as the specification allows.
#include "api/opencl/images.hpp"

using namespace falx::api;
using namespace falx::api::cl;
using falx::error_kind;
using falx::fail;

namespace {

using sycl::detail::image_layout;

void check_memory(cl_mem native, const sycl::context &owner, cl_mem_object_type type,
                  const std::string &kind) {
  context_of(owner);
  check_context(driver.clGetMemObjectInfo.get<cl_context>(native, CL_MEM_CONTEXT), owner, "cl_mem");
  if (driver.clGetMemObjectInfo.get<cl_mem_object_type>(native, CL_MEM_TYPE) != type)
    fail(error_kind::invalid, "the cl_mem is not ", kind, ".");
  if (driver.clGetMemObjectInfo.get<cl_mem_flags>(native, CL_MEM_FLAGS) &
      (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
    fail(error_kind::invalid,
         "the flags of the cl_mem forbid the host to read it, and Falx works on a copy.");
}

// Moves the contents between a cl_mem and the host, on a queue of its own.
struct mover {
  template <class Host, class OfBuffer, class OfImage>
  void move(Host *host, const OfBuffer &of_buffer, const OfImage &of_image) const {
    const owned<cl_command_queue> queue(
        driver.clCreateCommandQueueWithProperties.make(context_of(owner), device, nullptr));
    const size_t origin[3] = {};
    if (image)
      of_image(queue.get(), memory.get(), CL_TRUE, origin, image->extent, 0, 0, host, 0, nullptr, nullptr);
    else
      of_buffer(queue.get(), memory.get(), CL_TRUE, 0, bytes, host, 0, nullptr, nullptr);
    driver.clFinish(queue.get()); // a blocking write only promises to have read its source
  }

  sycl::context owner;
  cl_device_id device;
  std::shared_ptr<_cl_mem> memory;
  size_t bytes;
  std::optional<image_layout> image; // without gaps
};

} // namespace

FALX_BEGIN_NAMESPACE
namespace detail {

std::vector<cl_mem> interop<backend::opencl>::native(const buffer_handle &object) {
  auto *given = static_cast<cl_mem>(state_of<buffer_state>(object).made_from.get());
  if (!given) return {};
  return {translating([&] { return falx::opencl::retain(given).release(); })};
}

std::size_t interop<backend::opencl>::count_elements(cl_mem native, const context &owner,
                                                     std::size_t element_size) {
  return translating([&] {
    check_memory(native, owner, CL_MEM_OBJECT_BUFFER, "a buffer");
    const auto bytes = driver.clGetMemObjectInfo.get<size_t>(native, CL_MEM_SIZE);
    if (bytes < element_size)
      fail(error_kind::invalid, "the cl_mem has ", bytes, " bytes, and one element takes ", element_size,
           ".");
    return bytes / element_size;
  });
}

image_layout interop<backend::opencl>::describe_image(cl_mem native, const context &owner, int dimensions) {
  return translating([&] {
    constexpr cl_image_info extents[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
    check_memory(native, owner, image_type(dimensions), falx::concat("a ", dimensions, "D image"));
    image_layout layout{format_of(driver.clGetImageInfo.get<cl_image_format>(native, CL_IMAGE_FORMAT))};
    for (int d = 0; d < dimensions; ++d)
      layout.extent[d] = driver.clGetImageInfo.get<size_t>(native, extents[d]);
    return layout;
  });
}

void interop<backend::opencl>::attach(const buffer_handle &target, cl_mem native, const context &owner,
                                      const event &available, const image_layout *image, bool writes_back) {
  auto &state = state_of<buffer_state>(target);
  translating([&] {
    const mover link{owner, device_of(*falx::api::state_of(owner).devices.front()),
                     falx::opencl::retain(native), state.bytes, image ? std::optional(*image) : std::nullopt};
    state.made_from = link.memory;
    const auto read = [link, host = state.storage->address(nullptr)] {
      link.move(host, driver.clEnqueueReadBuffer, driver.clEnqueueReadImage);
    };
    submit_to_host(owner,
                   {nullptr,
                    read,
                    {falx::api::state_of(available).command},
                    {{.storage = state.storage, .data = {0, state.bytes}, .writes = true, .discards = true}}})
        ->remove_observer();
    if (!writes_back ||
        driver.clGetMemObjectInfo.get<cl_mem_flags>(native, CL_MEM_FLAGS) & CL_MEM_HOST_READ_ONLY)
      return;
    state.redirected = true;
    state.destination = [link](const void *contents) {
      link.move(contents, driver.clEnqueueWriteBuffer, driver.clEnqueueWriteImage);
    };
  });
}

} // namespace detail
FALX_END_NAMESPACE
