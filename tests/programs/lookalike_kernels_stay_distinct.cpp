// Kernels that look alike each run their own body: lambdas on one line or from one macro,
// in overloads and templates, and same-named types in anonymous namespaces.
#include <cstdio>
#include <sycl/sycl.hpp>

using Out = sycl::accessor<int>;
struct Runner {
  sycl::queue q;
  sycl::buffer<int> slots{13};
  template <class Make> void operator()(Make make) {
    q.submit([&](sycl::handler &h) { h.single_task(make(Out{slots, h})); });
  }
};
#define STORE(n) run([](Out o) { return [=] { o[n] = 100 + n; }; })
#define STORE_TWO(a, b) STORE(a), STORE(b)

namespace left {
namespace {
struct Job {
  Out o;
  void operator()() const { o[0] = 100; }
};
void go(Runner &run) {
  run([](Out o) { return Job{o}; }), STORE(1);
}
} // namespace
} // namespace left
namespace right {
namespace {
struct Job {
  Out o;
  void operator()() const { o[2] = 102; }
};
void go(Runner &run) {
  run([](Out o) { return Job{o}; }), STORE(3);
}
} // namespace
} // namespace right
namespace {
void go(Runner &run, int) { STORE(4); }
void go(Runner &run, long) { STORE(5); }
template <int N> void go(Runner &run) { STORE(N); }
} // namespace

int main() {
  Runner run;
  for (int &x : sycl::host_accessor{run.slots}) x = 0;
  left::go(run), right::go(run);
  go(run, 0), go(run, 0L), go<6>(run), go<7>(run);
  STORE_TWO(8, 9);
  int unrelated = [] { return 0; }();
  sycl::buffer<int> &b = run.slots;
  for (int pick = unrelated; pick < 3; ++pick)
    run.q.submit([&](sycl::handler &h) {
      Out o{b, h};
      auto x = [=] { o[10] = 110; };
      auto y = [=] { o[11] = 111; };
      auto z = [=] { o[12] = 112; };
      if (pick == 0) h.single_task(z);
      if (pick == 1) h.single_task(x);
      if (pick == 2) h.single_task(y);
    });
  sycl::host_accessor got{b};
  for (int i = 0; i < 13; ++i)
    if (got[i] != 100 + i) {
      std::printf("kernel %d did not run its own body\n", i);
      return 1;
    }
  std::puts("ok");
}
