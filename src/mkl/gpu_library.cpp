#include "mkl/gpu_library.hpp"

namespace falx::mkl {
namespace {

struct table_kernel {
  std::byte **table, *first;
  int64_t bytes_apart;

  void operator()(size_t member) const { table[member] = first + member * bytes_apart; }
};

} // namespace

void fail_call(const symbol &function, int status) {
  if (!function)
    throw routine_error(problem::unimplemented, concat("the installed library lacks ", function.name));
  throw routine_error(problem::other, concat(function.name, " failed with status ", status,
                                             ". FALX_MKL_LIBRARIES=0 does without the vendor's libraries."));
}

void make_current(const sycl::device &device) {
  if (device.get_backend() == sycl::backend::cuda)
    sycl::get_native<sycl::backend::cuda>(device);
  else if (device.get_backend() == sycl::backend::hip)
    sycl::get_native<sycl::backend::hip>(device);
}

std::shared_ptr<void> allocate_in_command(backend_kind backend, size_t bytes) {
  const bool is_cuda = backend == backend_kind::cuda;
  const library &driver = driver_of(backend);
  void *block = nullptr;
  if (driver.find(is_cuda ? "MemAlloc" : "Malloc").call<int>(&block, std::max<size_t>(bytes, 1)) != 0)
    throw routine_error(problem::device_bad_alloc,
                        concat("there is no room for a workspace of ", bytes, " bytes"));
  return {block, [free = driver.find(is_cuda ? "MemFree" : "Free")](void *own) { free.call<int>(own); }};
}

gpu_stream &gpu_stream::of(backend_kind backend, void *task) {
  using sycl::detail::native_kind;
  const auto native = [&](native_kind kind) {
    return checked(sycl::detail::falx_task_native(task, static_cast<sycl::backend>(backend), kind, 0)).data;
  };
  const std::tuple key(backend, native(native_kind::device), native(native_kind::queue));
  static std::mutex mutex;
  static auto &streams = *new std::map<std::remove_const_t<decltype(key)>, gpu_stream>;
  const std::scoped_lock lock(mutex);
  gpu_stream &found = streams[key];
  found.backend_ = backend;
  found.native_ = std::get<2>(key);
  return found;
}

void *gpu_stream::handle(domain wanted) {
  void *&kept = handles_[static_cast<size_t>(wanted)];
  if (!kept) {
    const library &owner = *library_for(backend_, wanted);
    void *made = nullptr;
    invoke(owner.find("Create"), &made);
    invoke(owner.find("SetStream"), made, native_);
    kept = made;
  }
  return kept;
}

void *gpu_stream::blas_handle(bool scalars_on_device) {
  void *blas = handle(domain::blas);
  if (scalars_on_device != scalars_on_device_)
    invoke(library_for(backend_, domain::blas)->find("SetPointerMode"), blas, int{scalars_on_device});
  scalars_on_device_ = scalars_on_device;
  return blas;
}

void *gpu_stream::workspace(size_t bytes) {
  if (bytes > workspace_bytes_ || !workspace_) {
    workspace_ = nullptr;
    workspace_ = allocate_in_command(backend_, bytes);
    workspace_bytes_ = bytes;
  }
  return workspace_.get();
}

void gpu_stream::drop_large_workspace() {
  if (workspace_bytes_ > most_kept_bytes) workspace_ = nullptr;
}

matrix as_table(sequence &work, matrix batch) {
  if (batch.is_table) return batch;
  const memory table = work.temporary(batch.count * sizeof(void *));
  work.submit([&](sycl::handler &group) {
    group.parallel_for(
        sycl::range<1>(batch.count),
        table_kernel{table.as<std::byte *>(), address_in(group, batch), batch.stride * size_of(batch.type)});
  });
  batch.data = table.data;
  batch.origin = 0;
  batch.is_table = true;
  return batch;
}

} // namespace falx::mkl
