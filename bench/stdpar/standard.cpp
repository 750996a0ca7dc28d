// The standard algorithms, for falx++ -stdpar, and for g++ with TBB.
#include "problems.hpp"

#include <execution>

namespace {

using std::execution::par_unseq;

struct standard_library {
  template <class T> using array = std::vector<T>;

  template <class T> static std::vector<T> to_host(const array<T> &values) { return values; }
  template <class T> static void copy(const array<T> &from, array<T> &to) {
    std::copy(par_unseq, from.begin(), from.end(), to.begin());
  }
  template <class T> static T reduce(const array<T> &values) {
    return std::reduce(par_unseq, values.begin(), values.end());
  }
  template <class T> static void scan(const array<T> &from, array<T> &to) {
    std::inclusive_scan(par_unseq, from.begin(), from.end(), to.begin());
  }
  template <class T, class... Order> static void sort(array<T> &values, Order... order) {
    std::sort(par_unseq, values.begin(), values.end(), order...);
  }
};

} // namespace

int main(int argc, char **argv) { bench::time_algorithms<standard_library>(argc, argv); }
