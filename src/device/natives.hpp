// A driver's own objects, for programs that call it themselves. Each is a `void *` here, also where the
// driver has a number. Failures are falx::error.
#pragma once

#include "device/executor.hpp"

#include <sycl/detail/boundary.hpp>
#include <sycl/detail/image_layout.hpp>

namespace falx {

using sycl::detail::image_layout;
using sycl::detail::native_kind;

// Holds a reference, where the driver counts them.
using native_object = std::shared_ptr<void>;

struct image_description {
  image_layout layout;
  int dimensions;
};

// A whole buffer or image, in the host's memory.
struct host_view {
  std::byte *start;
  size_t bytes;
  bool writes;
  std::optional<image_description> image;
};

// The memory objects of one command. They work on the host's copy of each buffer.
struct memory_objects {
  virtual ~memory_objects() = default;
  // The same memory always gives the same object.
  virtual void *find(const host_view &view) = 0;
  // Adds to the stream what brings the written objects' contents back to the host.
  virtual void copy_back() = 0;
};

// For a driver from whose memory a program may make buffers and images.
struct native_contents {
  virtual ~native_contents() = default;

  // These two throw unless the object is one of that kind, in this context, that the host may read.
  virtual size_t measure_buffer(void *object) = 0;
  virtual image_layout measure_image(void *object, int dimensions) = 0;
  virtual bool host_may_write(void *object) = 0;
  // Both block. An image has no gaps in the host's memory.
  virtual void read(void *object, const host_view &to) = 0;
  virtual void write(void *object, const host_view &from) = 0;
};

// For a driver whose buffers are objects. Other drivers' are pointers to device memory.
struct native_memory : native_contents {
  // Unless the host's copies are `ready`, the objects take their contents in the stream's order.
  virtual std::unique_ptr<memory_objects> open(void *stream, bool ready) = 0;
};

struct native_argument {
  unsigned index;
  const void *value; // null for local memory
  size_t bytes;
  bool is_usm_pointer = false;
};

// For a driver whose programs and kernels can join SYCL's.
struct native_programs {
  virtual ~native_programs() = default;

  // Throws unless the program is in this context.
  virtual void check(void *program) = 0;
  virtual sycl::bundle_state state_of(void *program) = 0;
  virtual void compile(void *program, std::span<void *const> devices) = 0;
  virtual void build(void *program, std::span<void *const> devices) = 0;
  virtual native_object link(std::span<void *const> objects, std::span<void *const> devices) = 0;
  // As executor::finish_compiling, for code that calls functions of the objects.
  virtual std::string link_with(const std::string &code, std::span<void *const> objects) = 0;

  virtual void *program_of(void *kernel) = 0;
  virtual void *kernel_of(const program &loaded) = 0;
  virtual uint32_t count_arguments(void *kernel) = 0;
  virtual std::string attributes_of(void *kernel) = 0;
  // By the name of a descriptor in info::kernel_device_specific: a number, or a range in SYCL's order.
  virtual std::vector<uint64_t> measure(void *kernel, std::string_view descriptor) = 0;
  // Blocks until the kernel has run.
  virtual void run(void *kernel, std::span<const native_argument> arguments,
                   const sycl::detail::kernel_call &space, void *stream) = 0;
};

struct adopted_stream {
  std::unique_ptr<stream> native;
  bool in_order = true;
  bool profiling = false;
};

// Of one device. It is thread-safe, and lives until the process ends.
struct native_access {
  virtual ~native_access() = default;

  // Makes the device current on the calling thread, for a driver that has such a thing.
  virtual void enter() {}
  // Adds a reference that the program is to release, for a driver that counts them.
  virtual void retain(native_kind /*kind*/, void * /*object*/) {}
  // Keeps an object of the program's alive. Falx never destroys one that the driver does not count.
  virtual native_object keep(native_kind /*kind*/, void *object) { return {native_object(), object}; }

  // Nothing where a platform is just its devices.
  virtual std::optional<void *> platform() { return std::nullopt; }
  virtual void *device() = 0;
  // Nothing for a driver without contexts.
  virtual std::optional<void *> context() = 0;
  // Of the platform or of the device.
  virtual std::vector<std::string> extensions(native_kind /*of*/) { return {}; }

  virtual bool is_device_of(void * /*context*/) { return false; }
  // Makes a copy of the device's route work in that context. False if the device serves as it is.
  virtual bool move_to_context(void * /*context*/, route & /*copy*/) { return false; }
  // Nothing if the stream belongs to another device or context.
  virtual std::optional<adopted_stream> adopt_stream(void *native) = 0;
  virtual std::shared_ptr<fence> adopt_event(void *native) = 0;
  // For a driver whose streams cannot wait for any adopted event: calls `then` on some thread once it has
  // ended. False if they can.
  virtual bool notify_when_reached(fence & /*adopted*/, const std::function<void()> & /*then*/) {
    return false;
  }

  // Null for a driver that has no such objects.
  virtual native_memory *memory() { return nullptr; }
  virtual native_contents *contents() { return memory(); }
  virtual native_programs *programs() { return nullptr; }

  // For a driver whose programs may hand over what they have had adopted. Falx then destroys it after its
  // last use.
  virtual void own_stream(stream & /*adopted*/) {}
  virtual void own_event(fence & /*adopted*/) {}
  virtual void own_object(const native_object & /*kept*/) {}
};

} // namespace falx
