// Which work-items of a launch may wait for which others.
#pragma once

#include <sycl/ext/oneapi/kernel_properties.hpp>
#include <sycl/info.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

enum class forward_progress_guarantee { concurrent, parallel, weakly_parallel };
enum class execution_scope { work_item, sub_group, work_group, root_group };

} // namespace ext::oneapi::experimental

namespace detail {

using ext::oneapi::experimental::execution_scope, ext::oneapi::experimental::forward_progress_guarantee;

// Every scope from `own` to just below `coordination` must give the guarantee.
constexpr std::uint64_t progress_needs(forward_progress_guarantee guarantee, execution_scope own,
                                       execution_scope coordination) {
  const auto spans = [&](execution_scope scope) { return own <= scope && scope < coordination; };
  if (guarantee == forward_progress_guarantee::weakly_parallel) return 0;
  // A work-group that has started goes on, so only the strongest guarantee needs all to be resident.
  return spans(execution_scope::work_item) * falx::progress::of_work_items |
         spans(execution_scope::sub_group) * falx::progress::of_sub_groups |
         (spans(execution_scope::work_group) && guarantee == forward_progress_guarantee::concurrent) *
             falx::progress::of_work_groups;
}

template <execution_scope Own, execution_scope Coordination> struct progress_capabilities {
  static_assert(Own < Coordination,
                "the coordination scope must be wider than the scope that is asked about");
  static constexpr char key[] = {'p',
                                 'r',
                                 'o',
                                 'g',
                                 'r',
                                 'e',
                                 's',
                                 's',
                                 '_',
                                 '0' + static_cast<char>(Own),
                                 '0' + static_cast<char>(Coordination),
                                 0};
  using return_type = std::vector<forward_progress_guarantee>;
  using subject = device;
};

} // namespace detail

#define FALX_PROGRESS(scope)                                                                                 \
  namespace ext::oneapi::experimental {                                                                      \
  struct scope##_progress_key : sycl::detail::property_key_base {                                            \
    template <forward_progress_guarantee Guarantee, execution_scope Coordination>                            \
    using value_t =                                                                                          \
        property_value<scope##_progress_key, std::integral_constant<forward_progress_guarantee, Guarantee>,  \
                       std::integral_constant<execution_scope, Coordination>>;                               \
  };                                                                                                         \
  template <forward_progress_guarantee Guarantee, execution_scope Coordination>                              \
  inline constexpr scope##_progress_key::value_t<Guarantee, Coordination> scope##_progress;                  \
  namespace info::device {                                                                                   \
  template <execution_scope Coordination>                                                                    \
  using scope##_progress_capabilities =                                                                      \
      sycl::detail::progress_capabilities<execution_scope::scope, Coordination>;                             \
  }                                                                                                          \
  }                                                                                                          \
  namespace ext::oneapi::info::device {                                                                      \
  using experimental::info::device::scope##_progress_capabilities;                                           \
  }                                                                                                          \
  template <detail::forward_progress_guarantee Guarantee, detail::execution_scope Coordination>              \
  struct detail::kernel_property<                                                                            \
      ext::oneapi::experimental::scope##_progress_key::value_t<Guarantee, Coordination>> {                   \
    static_assert(execution_scope::scope < Coordination, "the coordination scope must be wider");            \
    FALX_MARK_PROPERTY(progress, falx::attribute_value{                                                      \
                                     1, {progress_needs(Guarantee, execution_scope::scope, Coordination)}})  \
  };
FALX_PROGRESS(work_item)
FALX_PROGRESS(sub_group)
FALX_PROGRESS(work_group)
#undef FALX_PROGRESS

FALX_END_NAMESPACE
