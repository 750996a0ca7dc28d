// A kernel calls the classes of libraries that are loaded after its first launch, also if they have one name.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: falx++ -c -fPIC -fvisibility=hidden %S/inputs/plugin_shapes.cpp -o make.o
// RUN: falx++ -c -fPIC -fvisibility=hidden -DCORNERS=3 -O0 -g %S/inputs/plugin_shapes.cpp -o 3.o
// RUN: falx++ -c -fPIC -fvisibility=hidden -DCORNERS=5 -flto -fsanitize=function %S/inputs/plugin_shapes.cpp -o 5.o

// Such files need no libfalx.
// RUN: clang++ -shared -Wl,--no-undefined make.o 3.o -o lib3.so
// RUN: clang++ -shared -flto -fuse-ld=lld make.o 5.o -o lib5.so

// RUN: falx++ -fsanitize=function -fsanitize-trap=function %s -ldl -o app && ./app | FileCheck %s
// CHECK: 4
// CHECK-NEXT: 4 3
// CHECK-NEXT: 4 3 5
// CHECK-NEXT: has no code for devices
// CHECK-NEXT: 4 3 5

// RUN: not env FALX_STACK_SIZE=0 ./app 2>&1 | FileCheck --check-prefix=SIZE %s
// SIZE: FALX_STACK_SIZE is '0'
#include <sycl/sycl.hpp>

#include <dlfcn.h>

struct shape {
  virtual int corners() const = 0;
};

struct square : shape {
  int corners() const override { return 4; }
};

int same(int value) { return value; }

int main() try {
  sycl::queue queue;
  auto *room = sycl::malloc_shared<void *>(3, queue);
  auto *out = sycl::malloc_shared<int>(3, queue);
  const auto show = [&](size_t count) {
    queue
        .parallel_for(count, [=, pass = &same](
                                 size_t i) { out[i] = pass(reinterpret_cast<shape *>(room + i)->corners()); })
        .wait();
    for (size_t i = 0; i < count; ++i) std::cout << out[i] << (i + 1 < count ? ' ' : '\n');
  };
  const auto load = [&](const char *path, size_t index) {
    void *library = dlopen(path, RTLD_NOW);
    reinterpret_cast<shape *(*)(void *)>(dlsym(library, "make"))(room + index);
    show(index + 1);
    return library;
  };
  new (room) square;
  show(1);
  load("./lib3.so", 1);
  dlclose(load("./lib5.so", 2));
  try {
    show(3);
  } catch (const sycl::exception &error) {
    std::cout << error.what() << '\n';
  }
  load("./lib5.so", 2);
} catch (const sycl::exception &error) {
  std::cout << error.what() << '\n';
  return 1;
}
