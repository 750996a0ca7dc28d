// Ordinary C++ that a device may or may not be able to run. The results must be right wherever it runs, and
// the trace says where that is. Each case prints its name before its line of the trace.
#include <sycl/sycl.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <execution>
#include <list>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

#define ALL(values) (values).begin(), (values).end()
#define CASE(name) std::fputs(#name ": ", stderr);
#define EXPECT(...) expect(__VA_ARGS__, __LINE__)
// A function of the index must give the same in parallel as in a loop.
#define SAME(name, ...)                                                                                      \
  {                                                                                                          \
    CASE(name)                                                                                               \
    const auto function = __VA_ARGS__;                                                                       \
    numbers values = indices();                                                                              \
    std::transform(par_unseq, ALL(values), values.begin(), function);                                        \
    for (int i = 0; i < size; ++i) EXPECT(values[i] == function(i));                                         \
  }

namespace {

using std::execution::par;
using std::execution::par_unseq;
using numbers = std::vector<int>;
constexpr int size = 100000;

void expect(bool holds, int line) {
  if (holds) return;
  std::fprintf(stderr, "wrong result on line %d\n", line);
  std::abort();
}

numbers indices() {
  numbers all(size);
  std::iota(ALL(all), 0);
  return all;
}

int global_factor = 3;
numbers global_vector = indices(); // made before main, and freed after it
int global_array[16] = {1, 2, 3};
constexpr int constant_table[4] = {5, 6, 7, 8};
thread_local int own_count = 0;

int plain_function(int i) { return i + 1; }
int fibonacci(int i) { return i < 2 ? i : fibonacci(i - 1) + fibonacci(i - 2); }

struct shape {
  virtual ~shape() = default;
  virtual int sides() const { return 3; }
};

struct grid {
  numbers cells = indices();
  int low = 10, high = 500;
  auto clamped() const {
    return [this](int i) { return std::clamp(cells[i], low, high); };
  }
};

void reachable_memory() {
  int offset = 4;
  const numbers other = indices(), weights = {1, 2, 3};
  SAME(references, [&](int i) { return other[size - 1 - i] + offset; })
  SAME(copied_vector, [other](int i) { return other.at(i); })
  SAME(small_vector, [&](int i) { return weights[i % weights.size()]; })
  SAME(globals, [](int i) { return global_factor * global_vector[i] + constant_table[i % 4]; })
  const auto on_heap = std::make_unique<grid>();
  SAME(members, on_heap->clamped())
  auto *grown = static_cast<int *>(std::calloc(10, sizeof(int)));
  grown = static_cast<int *>(
      std::realloc(grown, size * sizeof(int))); // NOLINT(bugprone-suspicious-realloc-usage)
  std::iota(grown + 10, grown + size, 1);
  SAME(c_allocation, [grown](int i) { return grown[i]; })
  std::free(grown);

  CASE(device_usm)
  sycl::queue queue;
  int *usm = sycl::malloc_device<int>(11, queue), *scale = sycl::malloc_device<int>(1, queue);
  queue.fill(scale, 3, 1).wait();
  std::generate_n(par_unseq, usm, 11, [scale] { return *scale; });
  EXPECT(std::reduce(par_unseq, usm, usm + 11) == 33);
  sycl::free(usm, queue);
  sycl::free(scale, queue);
}

void unreachable_memory() {
  int on_stack[8] = {9, 8, 7};
  SAME(stack_array, [&](int i) { return on_stack[i % 8]; })
  SAME(global_array, [](int i) { return global_array[i % 16]; })
  const std::vector<numbers> rows(1000, numbers{1, 2, 3});
  SAME(nested, [&](int i) { return rows[i % 1000][i % 3]; })
  char *foreign = strdup(std::string(size, 'x').c_str());
  SAME(foreign, [foreign](int i) { return foreign[i] == 'x' ? i : 0; })
  std::free(foreign);

  CASE(counter)
  std::atomic<int> counter{0};
  std::for_each(par_unseq, ALL(global_vector), [&](int i) { counter += i % 2; });
  EXPECT(counter == size / 2);
  CASE(alias)
  numbers values = indices();
  const int &first = values[0];
  std::for_each(par_unseq, ALL(global_vector), [&, data = values.data()](int i) {
    data[i] = 5;
    if (i == 0) data[i] += first;
  });
  EXPECT(first == 10);
}

void host_code() {
  SAME(function_pointer, &plain_function)
  SAME(recursion, [](int i) { return fibonacci(i % 5); })
  const auto triangle = std::make_unique<shape>();
  SAME(virtual_call, [&](int i) { return i * triangle->sides(); })
  SAME(allocation, [](int i) { return numbers(2, i)[1]; })
  SAME(thread_local_variable, [](int i) { return i + own_count; })
  SAME(handler, [](int i) {
    try {
      return global_vector.at(2 * i);
    } catch (const std::out_of_range &) {
      return -1;
    }
  })
  CASE(address)
  std::vector<const int *> addresses(size);
  std::transform(par_unseq, ALL(global_vector), addresses.begin(),
                 [](int i) { return &constant_table[i % 4]; });
  EXPECT(addresses[5] == &constant_table[1]);
  CASE(state)
  numbers values(size);
  std::generate(par_unseq, ALL(values), [next = 0]() mutable { return next++; });
  EXPECT(values == global_vector);
  CASE(lock)
  std::mutex mutex;
  long sum = 0;
  std::for_each(par, ALL(values), [&](int i) {
    const std::scoped_lock lock(mutex);
    sum += i;
  });
  EXPECT(sum == std::accumulate(ALL(values), 0L));
  CASE(small)
  EXPECT(std::count(par_unseq, global_array, global_array + 16, 0) == 13);
  CASE(list)
  std::list<int> list{1, 2};
  EXPECT(std::reduce(par_unseq, ALL(list)) == 3);
  CASE(bits)
  std::vector<bool> bits(size);
  std::fill(par_unseq, ALL(bits), true);
  EXPECT(std::count(ALL(bits), true) == size);
  CASE(inner)
  std::transform(par, values.begin(), values.begin() + 50, values.begin(), [](int i) {
    const numbers own(size, i);
    return std::reduce(par, ALL(own));
  });
  EXPECT(values[49] == 49 * size);
}

// The C library grows and frees a block that was shared, and other threads and processes use some too.
void other_users() {
  CASE(threads)
  const auto sum_up = [] { EXPECT(std::count(par, ALL(global_vector), 7) == 1); };
  std::thread one(sum_up), another(sum_up);
  one.join();
  another.join();

  size_t capacity = 300000;
  auto *line = static_cast<char *>(std::malloc(capacity));
  std::string text(2 * capacity, 'y');
  FILE *file = fmemopen(text.data(), text.size(), "r");
  EXPECT(getline(&line, &capacity, file) == static_cast<ssize_t>(text.size()) && line == text);
  std::fclose(file);
  std::free(line);

  if (fork() == 0) {
    numbers more = indices();
    std::reverse(par_unseq, ALL(more));
    _exit(std::equal(ALL(more), global_vector.rbegin()) ? 0 : 1);
  }
  int status = -1;
  wait(&status);
  EXPECT(status == 0);
}

} // namespace

// The first two kernels need no wait. The host reads what the third has written, so that needs one.
[[gnu::noinline]] int neighbours(numbers &x, numbers &y) {
  std::fill(par_unseq, ALL(x), 2);
  std::transform(par_unseq, ALL(x), y.begin(), [](int value) { return value + 1; });
  std::transform(par_unseq, ALL(x), y.begin(), x.begin(), std::multiplies<>());
  const int last = x.back();
  std::fill(par_unseq, ALL(x), 1);
  return last + std::reduce(par_unseq, ALL(x));
}

int main(int argc, char **) {
  if (argc > 2)
    std::for_each(par_unseq, ALL(global_vector), [](int &i) { i = global_vector.at(i == 777 ? size : i); });
  if (argc > 1) {
    numbers x(size), y(size);
    for (int round = 0; round < 200; ++round) EXPECT(neighbours(x, y) == 6 + size);
    return 0;
  }
  reachable_memory();
  unreachable_memory();
  host_code();
  other_users();
  std::fputs("done\n", stderr);
}
