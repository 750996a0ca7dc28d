// Images as OpenCL describes them.
#pragma once

#include "api/buffer_state.hpp"
#include "api/opencl/natives.hpp"

namespace falx::api::cl {

cl_mem_object_type image_type(int dimensions);
// Throws if SYCL has no such format.
sycl::image_format format_of(const cl_image_format &native);

owned<cl_mem> copy_to_image(cl_context owner, const image_shape &shape, void *texels);
void copy_from_image(cl_command_queue queue, cl_mem image, const image_shape &shape, void *texels);

} // namespace falx::api::cl
