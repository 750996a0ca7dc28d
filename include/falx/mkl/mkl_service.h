/* Aligned host memory. */
#pragma once

#include "mkl_types.h"
#include "mkl_version.h"

/* NOLINTBEGIN(modernize-*): this is also a C header. */
#include <stdlib.h>
#include <string.h>

/* An alignment that is no power of two means 64. */
static inline void *mkl_malloc(size_t bytes, int alignment) {
  const size_t unit = alignment < 64 || (alignment & (alignment - 1)) ? 64 : (size_t)alignment;
  return bytes + unit < bytes ? NULL : aligned_alloc(unit, (bytes + unit - 1) / unit * unit);
}

static inline void *mkl_calloc(size_t count, size_t size, int alignment) {
  void *memory = size && count > (size_t)-1 / size ? NULL : mkl_malloc(count * size, alignment);
  return memory ? memset(memory, 0, count * size) : NULL;
}

static inline void mkl_free(void *memory) { free(memory); }
/* NOLINTEND(modernize-*) */
