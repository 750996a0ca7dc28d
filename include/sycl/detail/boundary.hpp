// The plain data that passes between a program and libfalx. No type of the standard library does, and no
// exception, so a program may use any standard library in any mode.
//
// Compiled programs depend on these layouts and numbers. An enumeration grows at its end. So does a struct
// that starts with its size, where zero in a new field keeps the old meaning. The other structs never change.
#pragma once

#include <sycl/detail/config.hpp>

#include <falx/kernel_abi.hpp>

#include <cstddef>

FALX_BEGIN_NAMESPACE

enum class access_mode;
enum class backend;
enum class errc;
enum class target;
enum class bundle_state { input, object, executable };

namespace ext::oneapi::experimental {
enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

// clang-format off
#define FALX_NODE_TYPES(X) \
  X(empty) X(subgraph) X(kernel) X(memcpy) X(memset) X(memfill) X(prefetch) X(memadvise) X(ext_oneapi_barrier) \
  X(host_task) X(native_command) X(async_malloc) X(async_free)
// clang-format on
enum class node_type { FALX_NODE_TYPES(FALX_ENUMERATOR) };
} // namespace ext::oneapi::experimental

template <int Dimensions> class id;
template <int Dimensions> class range;

namespace detail {

// A reference to an object of the library's. One that is passed in is borrowed, and one that is returned is
// the caller's to release.
struct raw_handle {
  void *state; // identifies the object; null for none
  void *owner; // null if the object lives until the process ends
};

struct handle_span {
  const raw_handle *first;
  std::size_t count;
};

// The state of a failure's handle.
struct failure_details {
  const char *message;
  void *thrown; // the program's own std::exception_ptr, if one of its callbacks threw
  errc code;
};

struct [[nodiscard]] status {
  raw_handle failure;
};

// A function sets the fields that it has results for. A list has its elements at `data`, their count in
// `number`, and lives as long as `object`.
struct [[nodiscard]] reply {
  raw_handle failure;
  raw_handle object;
  void *data;
  uint64_t number;
};

// A function object of the program's. `call` is null for none.
struct callback {
  raw_handle object;
  status (*call)(void *object, void *argument);
};

// The argument of a selector's callback.
struct scoring {
  raw_handle device;
  int score;
};

// The argument of an allocator's callback, which sets the last two.
struct host_allocation {
  std::size_t bytes;
  void *address;
  raw_handle owner;
};

enum class property_key : unsigned {
  in_order,
  enable_profiling,
  no_init,
  use_host_ptr,
  initialize_to_identity,
  use_mutex,
  context_bound,
  priority_normal,
  priority_low,
  priority_high,
  discard_events,
  immediate_command_list,
  no_immediate_command_list,
  coarse_grained_events,
  no_cycle_check,
  assume_buffer_outlives_graph,
  updatable,
  profile_graph,
  depends_on_nodes,
  depends_on_all_leaves
};

// A property that has a value, or a key of 64 or more, is among the `values`.
struct property_set {
  uint64_t present; // a bit for each key below 64
  raw_handle values;
};

// The value of use_mutex.
struct mutex_calls {
  void *mutex;
  void (*lock)(void *mutex);
  void (*unlock)(void *mutex);
};

struct context_request {
  std::size_t size;
  handle_span devices;
  callback on_error; // its argument is a handle_span of failures
  property_set properties;
};

struct queue_request {
  std::size_t size;
  raw_handle context; // none for the device's default one
  raw_handle device;
  callback on_error;
  property_set properties;
  void (*terminate)(); // for errors that have no handler
};

// A part of an array of up to three dimensions, counted in elements, slowest dimension first.
struct region {
  region() = default;
  template <int D>
  region(std::size_t element_size, const range<D> &whole, const range<D> &part, const id<D> &start)
      : element_size(element_size), dimensions(D) {
    for (int d = 0; d < D; ++d) {
      extent[3 - D + d] = whole[d];
      size[3 - D + d] = part[d];
      offset[3 - D + d] = start[d];
    }
  }

  std::size_t element_size = 1;
  std::size_t dimensions = 1;
  std::size_t extent[3] = {1, 1, 1};
  std::size_t size[3] = {1, 1, 1};
  std::size_t offset[3] = {};
};

struct buffer_request {
  std::size_t size;
  const region *whole;
  std::size_t alignment;
  const void *initial;
  uint32_t writable;    // commands may work on `initial` in place, and what they write ends up in it
  uint32_t is_own_copy; // `initial` is no memory of the program's
  raw_handle owner;     // of `initial`
  bool (*is_shared)(const void *owner);
  callback allocate; // none leaves the host's memory to the runtime
  property_set properties;
};

struct accessor_request {
  std::size_t size;
  raw_handle buffer;
  const region *part;
  access_mode mode;
  target where;
  void *group; // null for a placeholder or a host accessor
  property_set properties;
};

// Sizes are fastest dimension first. For a hierarchical kernel, `global_size` counts work-groups, and a
// `group_size` of zero leaves the choice to the runtime.
struct kernel_call {
  std::size_t size = sizeof(kernel_call);
  const falx::kernel_handle *kernel = nullptr;
  const void *functor = nullptr;
  raw_handle object = {}; // a sycl::kernel, in place of those two
  std::size_t reduction_bytes = 0;
  std::size_t global_size[3] = {1, 1, 1};
  std::size_t group_size[3] = {1, 1, 1};
  std::size_t global_offset[3] = {};
  uint32_t dimensions = 1;
  falx::launch_kind kind = falx::launch_kind::single_task;
  uint8_t unused[3] = {};
};

// Of a group size, in every dimension: the runtime chooses.
inline constexpr std::size_t automatic_group_size = ~std::size_t{};

// A copy between rows of elements, or else a fill of them with the one element at `from`.
struct rows_request {
  std::size_t size;
  void *to;
  std::size_t to_pitch;
  const void *from;
  std::size_t from_pitch;
  std::size_t element_size, width, height;
  bool fills;
};

struct pool_request {
  std::size_t size;
  raw_handle context;
  raw_handle device; // none for host memory
  void *memory;      // if the pool is to divide this allocation of `most_bytes`
  std::size_t most_bytes;
  std::size_t threshold;
  int kind; // a usm::alloc
  bool zeroes;
};

// One side of a copy or fill: the `host_state` of an accessor, or else a pointer.
struct memory_place {
  const void *pointer;
  const uint64_t *accessor;
};

// A library call is a native command that a graph calls at each execution, as it may allocate or wait.
enum class task_kind : uint32_t { host, interop, native_command, library_call };

enum class native_kind : uint32_t {
  platform,
  device,
  context,
  queue,
  event,
  memory,
  sampler,
  program,
  kernel,
  graph
};

// Asks for a SYCL object of that `kind`. From programs or from several kernels, that is a bundle.
// What a program says of an object that its driver cannot be asked about, as bits.
namespace native_flag {
inline constexpr uint32_t transfers_ownership = 1, out_of_order = 2, profiling = 4;
} // namespace native_flag

// Devices may follow a context or a queue among the `objects`, and then it is of just those.
struct native_request {
  std::size_t size;
  backend origin;
  native_kind kind;
  void *const *objects;
  std::size_t count;
  raw_handle context;
  callback on_error;
  void (*terminate)();
  const handle_span *devices; // for a bundle, and null otherwise
  bundle_state state;
  uint32_t flags;
  raw_handle bundle; // of a kernel whose driver does not tell its program
};

} // namespace detail

FALX_END_NAMESPACE
