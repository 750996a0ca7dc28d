// A library without SYCL. Each build of it has its own class of one name, and a file that defines the method.
struct shape {
  virtual int corners() const = 0;
};

struct plugged : shape {
  int corners() const override;
};

#ifdef CORNERS
int plugged::corners() const { return CORNERS; }
#else
#include <new>

extern "C" [[gnu::visibility("default")]] shape *make(void *place) { return new (place) plugged; }
#endif
