#include "api/opencl/images.hpp"

namespace falx::api::cl {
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

// OpenCL wants zero for the dimensions that an image lacks.
size_t pitch(const image_shape &shape, int dimension) {
  return dimension < shape.dimensions ? shape.layout.stride[dimension] : 0;
}

} // namespace

cl_mem_object_type image_type(int dimensions) {
  constexpr cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                          CL_MEM_OBJECT_IMAGE3D};
  return types[dimensions - 1];
}

sycl::image_format format_of(const cl_image_format &native) {
  for (const format_pair &each : formats)
    if (each.order == native.image_channel_order && each.type == native.image_channel_data_type)
      return each.format;
  fail(error_kind::invalid, "the format of the cl_mem is none of sycl::image_format's.");
}

owned<cl_mem> copy_to_image(cl_context owner, const image_shape &shape, void *texels) {
  const format_pair &pair = *std::ranges::find(formats, shape.layout.format, &format_pair::format);
  const cl_image_format format{pair.order, pair.type};
  cl_image_desc description{};
  description.image_type = image_type(shape.dimensions);
  description.image_width = shape.layout.extent[0];
  description.image_height = shape.layout.extent[1];
  description.image_depth = shape.layout.extent[2];
  description.image_row_pitch = pitch(shape, 1);
  description.image_slice_pitch = pitch(shape, 2);
  return owned<cl_mem>(driver.clCreateImage.make(owner, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format,
                                                 &description, texels));
}

void copy_from_image(cl_command_queue queue, cl_mem image, const image_shape &shape, void *texels) {
  const size_t origin[3] = {};
  driver.clEnqueueReadImage(queue, image, CL_TRUE, origin, shape.layout.extent, pitch(shape, 1),
                            pitch(shape, 2), texels, 0, nullptr, nullptr);
}

} // namespace falx::api::cl
