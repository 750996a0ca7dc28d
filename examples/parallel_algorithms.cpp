// Standard C++ on the device: falx++ -stdpar parallel_algorithms.cpp
#include <algorithm>
#include <cstdio>
#include <execution>
#include <numeric>
#include <vector>

int main() {
  using std::execution::par_unseq;
  std::vector<long> values(1'000'000);
  std::iota(values.begin(), values.end(), 0);
  const long modulus = 1009;
  std::transform(par_unseq, values.begin(), values.end(), values.begin(),
                 [&](long value) { return value * value % modulus; });
  std::sort(par_unseq, values.begin(), values.end());
  values.erase(std::unique(par_unseq, values.begin(), values.end()), values.end());
  const long sum = std::reduce(par_unseq, values.begin(), values.end());
  std::printf("%zu squares add up to %ld\n", values.size(), sum);
}
