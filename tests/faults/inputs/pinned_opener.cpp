// Runs a parallel region, and then calls a library. It does not link Falx itself.
#include <dlfcn.h>

int main(int, char **paths) {
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  ++threads;
  reinterpret_cast<void (*)()>(dlsym(dlopen(paths[1], RTLD_NOW), "describe_device"))();
  return threads == 0;
}
