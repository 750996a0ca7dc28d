// Opens and closes a library three times. It does not link Falx itself.
#include <dlfcn.h>

#include <cstdio>

int main(int, char **paths) {
  for (int round = 0; round < 3; ++round) {
    void *library = dlopen(paths[1], RTLD_NOW);
    std::printf("%d ", reinterpret_cast<int (*)()>(dlsym(library, "count_to_six"))());
    dlclose(library);
    if (dlopen(paths[1], RTLD_NOW | RTLD_NOLOAD)) std::puts("and it is still loaded");
  }
}
