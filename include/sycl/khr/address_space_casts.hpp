// sycl_khr_static_addrspace_cast and sycl_khr_dynamic_addrspace_cast.
#pragma once

#include <sycl/multi_ptr.hpp>

FALX_BEGIN_NAMESPACE

namespace khr {

template <access::address_space Space, class T>
multi_ptr<T, Space, access::decorated::no> static_addrspace_cast(T *pointer) {
  return multi_ptr<T, Space, access::decorated::no>(pointer);
}
template <access::address_space Space, class T, access::decorated Decorated>
multi_ptr<T, Space, Decorated> static_addrspace_cast(generic_ptr<T, Decorated> pointer) {
  return multi_ptr<T, Space, Decorated>(pointer.get());
}

template <access::address_space Space, class T>
multi_ptr<T, Space, access::decorated::no> dynamic_addrspace_cast(T *pointer) {
  return address_space_cast<Space, access::decorated::no>(pointer);
}
template <access::address_space Space, class T, access::decorated Decorated>
multi_ptr<T, Space, Decorated> dynamic_addrspace_cast(generic_ptr<T, Decorated> pointer) {
  return address_space_cast<Space, Decorated>(pointer.get());
}

} // namespace khr

FALX_END_NAMESPACE
