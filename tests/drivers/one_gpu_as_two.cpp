// A libcuda.so.1 that shows the first GPU of the real driver twice, the second time with a context of its
// own. The real driver must be findable as libreal_cuda.so; the loader takes all other functions from there.
#include "os/shared_library.hpp"

#pragma GCC visibility push(default)
#include "backends/cuda/driver.hpp"
#pragma GCC visibility pop

#define REAL(function) falx::os::shared_library("libreal_cuda.so").get<decltype(function)>(#function)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): cuda.h has its own naming
CUresult cuDeviceGetCount(int *count) {
  *count = 2;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice) { return REAL(cuDeviceGetName)(name, size, 0); }
CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice) { return REAL(cuDeviceTotalMem_v2)(bytes, 0); }
CUresult cuDeviceCanAccessPeer(int *answer, CUdevice, CUdevice) {
  return REAL(cuDeviceCanAccessPeer)(answer, 0, 0);
}

CUresult cuDeviceGetUuid_v2(CUuuid *id, CUdevice device) {
  const CUresult result = REAL(cuDeviceGetUuid_v2)(id, 0);
  id->bytes[0] ^= device;
  return result;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  const CUresult result = REAL(cuDeviceGetAttribute)(value, attribute, 0);
  if (attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) *value ^= device;
  return result;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  if (device == 0) return REAL(cuDevicePrimaryCtxRetain)(context, 0);
  static CUcontext second = nullptr;
  static const CUresult created =
      falx::os::shared_library("libreal_cuda.so")
          .get<CUresult(CUcontext *, unsigned, CUdevice)>("cuCtxCreate_v2")(&second, 0, 0);
  *context = second;
  return created;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return device == 0 ? REAL(cuDevicePrimaryCtxRelease_v2)(0) : CUDA_SUCCESS;
}

CUresult cuMemAdvise_v2(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location) {
  return REAL(cuMemAdvise_v2)(address, bytes, advice, falx::cuda::location(location.type, 0));
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t bytes, CUmemLocation location, unsigned flags,
                               CUstream stream) {
  return REAL(cuMemPrefetchAsync_v2)(address, bytes, falx::cuda::location(location.type, 0), flags, stream);
}

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags which) {
  CUmemAllocationProp first = *properties;
  first.location.id = 0;
  return REAL(cuMemGetAllocationGranularity)(bytes, &first, which);
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *memory, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
  CUmemAllocationProp first = *properties;
  first.location.id = 0;
  return REAL(cuMemCreate)(memory, bytes, &first, flags);
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc *granted, size_t) {
  CUmemAccessDesc first = *granted;
  first.location.id = 0;
  return REAL(cuMemSetAccess)(start, bytes, &first, 1);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
