// The builtins that are the same on every target.
#include "devicelib/launch.hpp"

#include <falx/output_window.hpp>

using falx::devicelib::launch;

extern "C" {

uint64_t __falx_global_size(uint32_t dimension) noexcept { return launch().global_size[dimension]; }
uint64_t __falx_global_offset(uint32_t dimension) noexcept { return launch().global_offset[dimension]; }
uint64_t __falx_group_count(uint32_t dimension) noexcept { return launch().group_count[dimension]; }
uint32_t __falx_group_size(uint32_t dimension) noexcept { return launch().group_size[dimension]; }
void __falx_work_item_scope(falx::scope_function *body, const void *context) noexcept { body(context); }
void __falx_note_index(uint64_t, uint64_t, uint32_t) noexcept {}
// A lane alone is right in every form of a kernel. GPUs have their own.
uint64_t __falx_active_lanes() noexcept {
  return uint64_t{1} << __falx_local_linear_id() % __falx_sub_group_capacity();
}
void *__falx_reduction_scratch() noexcept { return launch().scratch; }

void __falx_write_record(void *records, uint32_t capacity, uint64_t work_item, uint32_t bytes, uint32_t what,
                         uint64_t bits) noexcept {
  using namespace falx;
  auto &header = *static_cast<stream_header *>(records);
  write_output(header.reserved, header.window, capacity, 1, [&](uint32_t index) {
    static_cast<stream_record *>(records)[1 + index] = {work_item, bytes,
                                                        static_cast<stream_record::kind>(what), bits};
    output_atomic<atomic_operation::add, atomic_order::release>(&header.written, 1);
  });
}
}
