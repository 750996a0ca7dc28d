// A program's own functions may have the names of Falx's private ones, as no argument's lookup finds those.
// RUN: falx++ -std=c++20 -fsyntax-only -Wno-deprecated-declarations %s
#include <sycl/sycl.hpp>

namespace sycl {
inline namespace _V1 {
namespace detail {
template <class T> void private_function(const T &);
}
} // namespace _V1
} // namespace sycl

template <class T>
concept reveals = requires(T &object) { private_function(object); };
template <class... Types> constexpr bool none_reveals = (!reveals<Types> && ...);

using namespace sycl;
namespace experimental = ext::oneapi::experimental;

static_assert(reveals<detail::counted>);
static_assert(none_reveals<platform, device, context, queue, event, handler, kernel, kernel_id, stream,
                           kernel_bundle<bundle_state::executable>, property_list>);
static_assert(
    none_reveals<buffer<int>, accessor<int>, accessor<int, 0>, host_accessor<int>, local_accessor<int>,
                 unsampled_image<2>, sampled_image<2>, sampled_image_accessor<float4, 2>>);
static_assert(none_reveals<id<1>, range<2>, nd_range<3>, item<1>, nd_item<2>, group<3>, sub_group,
                           khr::work_group<1>, experimental::fragment<sub_group>>);
static_assert(none_reveals<half, float4, decltype(float4().lo()), marray<int, 3>, global_ptr<int>,
                           atomic_ref<int, memory_order::relaxed, memory_scope::device>>);
static_assert(none_reveals<property::queue::in_order, ext::oneapi::filter_selector, experimental::memory_pool,
                           decltype(experimental::properties{experimental::sub_group_size<8>})>);
