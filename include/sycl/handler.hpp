// Builds one command: its dependencies, its accessors and its action.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/event.hpp>
#include <sycl/interop_handle.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {
template <class T, class Properties> class device_global;
} // namespace ext::oneapi::experimental

class handler {
  template <class... Types> using if_functor = std::enable_if_t<!(std::is_same_v<Types, kernel> || ...)>;

  template <class T, class P> using device_global = ext::oneapi::experimental::device_global<T, P>;

public:
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;

  void depends_on(detail::event_span events);
  void require(const detail::accessor_handle &placeholder);

  template <class Name = void, class Kernel> void single_task(const Kernel &kernel) {
    launch<Name, falx::launch_kind::single_task>(nd_range<1>(1, 1), kernel);
  }

  // The last argument is the kernel; any before it are reductions.
  template <class Name = void, class... Rest>
  if_functor<Rest...> parallel_for(range<1> items, const Rest &...rest) {
    launch_range<Name>(items, rest...);
  }
  template <class Name = void, class... Rest>
  if_functor<Rest...> parallel_for(range<2> items, const Rest &...rest) {
    launch_range<Name>(items, rest...);
  }
  template <class Name = void, class... Rest>
  if_functor<Rest...> parallel_for(range<3> items, const Rest &...rest) {
    launch_range<Name>(items, rest...);
  }
  template <class Name = void, int D, class... Rest>
  void parallel_for(nd_range<D> items, const Rest &...rest) {
    launch<Name, falx::launch_kind::nd_range>(items, rest...);
  }

  template <class Name = void, int D, class Kernel>
  void parallel_for_work_group(range<D> groups, const Kernel &kernel) {
    parallel_for_work_group<Name>(groups, range<D>(), kernel);
  }
  template <class Name = void, int D, class Kernel>
  void parallel_for_work_group(range<D> groups, detail::non_deduced<range<D>> group_size,
                               const Kernel &kernel) {
    launch<Name, falx::launch_kind::hierarchical>(nd_range<D>(groups, group_size), kernel);
  }

  // These are for kernels that were made from OpenCL's.
  void single_task(const kernel &object) {
    launch_object(object, falx::launch_kind::single_task, nd_range<1>(1, 1));
  }
  void parallel_for(range<1> items, const kernel &object) { launch_object(object, items); }
  void parallel_for(range<2> items, const kernel &object) { launch_object(object, items); }
  void parallel_for(range<3> items, const kernel &object) { launch_object(object, items); }
  template <int D> void parallel_for(nd_range<D> items, const kernel &object) {
    launch_object(object, falx::launch_kind::nd_range, items);
  }
  template <class T> void set_arg(int index, T &&value) {
    using type = std::remove_cv_t<std::remove_reference_t<T>>;
    if constexpr (std::is_base_of_v<detail::accessor_handle, type>)
      set_argument(index, value);
    else
      set_argument(index, std::addressof(value), sizeof(type), std::is_pointer_v<type>);
  }
  template <class... Types> void set_args(Types &&...values) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, values), ...);
  }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &bundle);
  template <auto &Id> void set_specialization_constant(detail::constant_type<Id> value) {
    set_constant(&Id, std::addressof(value), sizeof value);
  }
  template <auto &Id> detail::constant_type<Id> get_specialization_constant() {
    return *static_cast<const detail::constant_type<Id> *>(find_constant(&Id));
  }

  template <class Task> void host_task(Task &&task) {
    using stored = std::decay_t<Task>;
    if constexpr (!std::is_copy_constructible_v<stored>)
      host_task([owner = std::make_shared<stored>(std::forward<Task>(task))](auto... handle)
                    -> std::invoke_result_t<stored &, decltype(handle)...> { return (*owner)(handle...); });
    else if constexpr (std::is_invocable_v<stored &>)
      set_host_task(std::forward<Task>(task));
    else
      set_interop_task(std::forward<Task>(task));
  }

  void memcpy(void *to, const void *from, std::size_t bytes);
  template <class T> void copy(const T *from, T *to, std::size_t count) {
    memcpy(to, from, count * sizeof(T));
  }
  void memset(void *to, int value, std::size_t bytes) { fill(to, static_cast<unsigned char>(value), bytes); }
  template <class T> void fill(void *to, const T &pattern, std::size_t count) {
    fill_memory(to, &pattern, sizeof(T), count);
  }
  void prefetch(const void *memory, std::size_t bytes);
  void mem_advise(const void *memory, std::size_t bytes, int advice);

  void copy(const detail::accessor_handle &from, void *to) { copy_out(from, to, nullptr); }
  void copy(const void *from, const detail::accessor_handle &to) { copy_in(from, to, nullptr); }
  template <class T> void copy(const detail::accessor_handle &from, std::shared_ptr<T> to) {
    copy_out(from, to.get(), to);
  }
  template <class T> void copy(std::shared_ptr<T> from, const detail::accessor_handle &to) {
    copy_in(from.get(), to, from);
  }
  void copy(const detail::accessor_handle &from, const detail::accessor_handle &to);
  void update_host(const detail::accessor_handle &source);
  template <class T, int D, access_mode M, target Target, access::placeholder P>
  void fill(const accessor<T, D, M, Target, P> &to, const detail::non_deduced<T> &value) {
    fill_accessor(to, &value);
  }

  // The command waits for all earlier ones of the queue, or else for the events, and holds up all later ones.
  void ext_oneapi_barrier();
  void ext_oneapi_barrier(detail::event_span events);

  template <class T, class P>
  void memcpy(device_global<T, P> &to, const void *from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    static_assert(device_global<T, P>::host_may_write, "its host_access property forbids a copy to it");
    memcpy(part_of(&to, sizeof to, sizeof(T), offset, bytes), from, bytes);
  }
  template <class T, class P>
  void memcpy(void *to, const device_global<T, P> &from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    static_assert(device_global<T, P>::host_may_read, "its host_access property forbids a copy from it");
    memcpy(to, part_of(&from, sizeof from, sizeof(T), offset, bytes), bytes);
  }
  template <class From, class T, class P>
  void copy(From *from, device_global<T, P> &to, std::size_t count = sizeof(T) / sizeof(From),
            std::size_t start = 0) {
    memcpy(to, from, count * sizeof(From), start * sizeof(From));
  }
  template <class T, class P, class To>
  void copy(const device_global<T, P> &from, To *to, std::size_t count = sizeof(T) / sizeof(To),
            std::size_t start = 0) {
    memcpy(to, from, count * sizeof(To), start * sizeof(To));
  }

private:
  friend detail::internals;
  explicit handler(void *state) : state_(state) {}

  template <class Name, int D, class... Rest> void launch_range(range<D> items, const Rest &...rest) {
    launch<Name, falx::launch_kind::range>(nd_range<D>(items, items), rest...);
  }
  template <class Name, int D, class Kernel>
  void launch_range(range<D> items, const id<D> &offset, const Kernel &kernel) {
    launch<Name, falx::launch_kind::range>(nd_range<D>(items, items, offset), kernel);
  }

  template <class Name, falx::launch_kind Kind, int D, class First, class... Rest>
  void launch(const nd_range<D> &items, const First &first, const Rest &...rest) {
    if constexpr (sizeof...(Rest) == 0) {
      launch_functor<Name, First, Kind>(items, first, 0);
    } else {
      using functor = detail::reducing_kernel<First, Rest...>;
      launch_functor<Name, typename functor::user_kernel, Kind>(items, functor(first, rest...),
                                                                functor::scratch_bytes);
    }
  }

  template <class Name, class UserKernel, falx::launch_kind Kind, int D, class Functor>
  void launch_functor(const nd_range<D> &items, const Functor &functor, std::size_t reduction_bytes) {
    static_assert(std::is_class_v<UserKernel>, "a kernel is a lambda or a function object, not a function");
    detail::kernel_call call{__falx_kernel(reinterpret_cast<void (*)()>(
                                 &detail::kernel_entry<Name, UserKernel, Kind, D, Functor>)),
                             std::addressof(functor), Kind, reduction_bytes};
    call.set_space(items);
    set_kernel(call);
  }

  template <int D> void launch_object(const kernel &object, range<D> items) {
    launch_object(object, falx::launch_kind::range, nd_range<D>(items, items));
  }
  template <int D>
  void launch_object(const kernel &object, falx::launch_kind kind, const nd_range<D> &items) {
    detail::kernel_call space{nullptr, nullptr, kind};
    space.set_space(items);
    set_kernel(object, space);
  }

  void *part_of(const void *variable, std::size_t variable_bytes, std::size_t value_bytes, std::size_t offset,
                std::size_t bytes);
  void set_kernel(const detail::kernel_call &call);
  void set_kernel(const kernel &object, const detail::kernel_call &space);
  void set_argument(int index, const detail::accessor_handle &value);
  void set_argument(int index, const void *value, std::size_t bytes, bool is_pointer);
  void set_constant(const void *id, const void *value, std::size_t bytes);
  const void *find_constant(const void *id) const;
  void set_host_task(std::function<void()> task);
  void set_interop_task(std::function<void(interop_handle)> task);
  void fill_memory(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count);
  void fill_accessor(const detail::accessor_handle &to, const void *element);
  void copy_out(const detail::accessor_handle &from, void *to, std::shared_ptr<const void> owner);
  void copy_in(const void *from, const detail::accessor_handle &to, std::shared_ptr<const void> owner);

  void *state_;
};

FALX_END_NAMESPACE
