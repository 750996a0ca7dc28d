// Each row of Falx's table has the parameters that OpenBLAS declares. Only the names of their enumerations
// differ.
#include <cblas.h>

#include <mkl_cblas.h>

#include <type_traits>

#define FALX_COMPARE(result, name, parameters)                                                               \
  static_assert(std::is_same_v<decltype(cblas_##name), result parameters>);
FALX_CBLAS(FALX_COMPARE)
