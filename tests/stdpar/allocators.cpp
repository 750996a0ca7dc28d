// Memory is shared only if every free is sure to reach Falx.
// RUN: %mocks
// RUN: export FALX_TRACE=kernels FALX_TIER=quick FALX_SPECIALIZE=0 FALX_SPECULATE=0 FALX_CPU_AS_GPU=1
// RUN: falx++ -stdpar -fPIC -c -DALGORITHM %s -o %t.algorithm.o
// RUN: clang++ -c %s -o %t.main.o

// A file without the flag frees it.
// RUN: falx++ -stdpar %t.main.o %t.algorithm.o -o %t && %t 2> %t.log
// RUN: grep 'runs on native_cpu' %t.log

// RUN: falx++ %t.main.o %t.algorithm.o -o %t && %t 2> %t.log
// RUN: grep 'linked without -stdpar or has another allocator' %t.log
// RUN: falx++ -stdpar -fsanitize=address %t.main.o %t.algorithm.o -o %t && %t 2> %t.log
// RUN: grep 'linked without -stdpar or has another allocator' %t.log

// The C library comes before a library's dependencies.
// RUN: falx++ -stdpar -shared %t.algorithm.o -o %t.so && clang++ %t.main.o %t.so -o %t && %t 2> %t.log
// RUN: grep 'linked without -stdpar or has another allocator' %t.log

// RUN: clang++ -c -DOWN_NEW %s -o %t.main.o
// RUN: falx++ -stdpar %t.main.o %t.algorithm.o -o %t && %t 2> %t.log
// RUN: grep 'What comes from operator new is not shared' %t.log
#include <cstdlib>

constexpr int size = 100000;
int *make_sevens();

#ifdef ALGORITHM
#include <execution>

int *make_sevens() {
  int *values = new int[size];
  std::fill_n(std::execution::par_unseq, values, size, 7);
  return values;
}
#else
#ifdef OWN_NEW
constexpr int header = 16;
void *operator new(std::size_t bytes) { return static_cast<char *>(std::malloc(header + bytes)) + header; }
void operator delete(void *memory) noexcept {
  if (memory) std::free(static_cast<char *>(memory) - header);
}
#endif

int main() {
  const int *values = make_sevens();
  const bool is_right = values[0] == 7 && values[size - 1] == 7;
  delete[] values;
  return is_right ? 0 : 1;
}
#endif
