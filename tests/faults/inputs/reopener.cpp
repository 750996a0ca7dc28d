// Opens and closes a library six times, in different places. It does not link Falx itself.
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdio>

int main(int, char **paths) {
  for (int round = 0; round < 6; ++round) {
    void *library = dlopen(paths[1], RTLD_NOW);
    void *function = dlsym(library, "count_to_six");
    std::printf("%d ", reinterpret_cast<int (*)()>(function)());
    dlclose(library);
    if (round % 2 && mmap(function, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) return 1;
    if (dlopen(paths[1], RTLD_NOW | RTLD_NOLOAD)) std::puts("and it is still loaded");
  }
}
