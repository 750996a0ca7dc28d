// What differs between the standard libraries and their modes works in kernels with each.
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:* FALX_SPECULATE=0 FALX_TIER=quick
// RUN: falx++ -O1 -D_FORTIFY_SOURCE=2 %s -o %t && %t | FileCheck %s
// RUN: falx++ -O1 -g -stdlib=libc++ %s -o %t && %t | FileCheck %s
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstring>
#include <random>
#include <string>

int main() {
  sycl::queue queue;
  char *text = sycl::malloc_shared<char>(64, queue);
  std::strcpy(text, "the letters of a text");
  try {
    queue
        .single_task([=] {
          char copy[32];
          std::string letters = "Z" + std::string(std::strcpy(copy, text));
          std::sort(letters.data(), letters.data() + letters.size());
          std::minstd_rand engine(text[0]);
          letters.append(std::poisson_distribution(30.0)(engine) > 0,
                         static_cast<char>(std::toupper(text[1])));
          // CHECK: {{^}}    Zaeeeefhlorstttttx{{H$}}
          std::strcpy(text, letters.c_str());
          // CHECK: has failed at library_variants.cpp:[[@LINE+1]] {{.*}} it throws std::out_of_range
          text[0] = letters.at(text[0]);
        })
        .wait();
  } catch (const sycl::exception &problem) {
    std::printf("%s\n%s\n", text, problem.what());
  }
  sycl::free(text, queue);
}
