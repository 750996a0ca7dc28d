// A wait that a host accessor blocks is explained, and `falx check` names both lines and ends the program.
// RUN: falx++ -O1 -g %s -o %t
// RUN: sh -c 'falx check -- %t >%t.checked 2>&1 & %t released >%t.plain 2>&1; wait'
// RUN: FileCheck %s <%t.checked
// RUN: FileCheck --check-prefix=PLAIN %s <%t.plain
#include <sycl/sycl.hpp>

#include <fstream>
#include <optional>
#include <thread>

int main(int argc, char **argv) {
  sycl::queue queue;
  sycl::buffer<int> values(1);
  std::optional<sycl::host_accessor<int>> on_host(values);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor out(values, group, sycl::write_only);
    group.single_task<class blocked>([=] { out[0] = 1; });
  });
  // Without the checker the wait goes on, so this ends it once the message is out.
  std::thread releaser([&, log = std::string(argv[0]) + ".plain"] {
    while (argc > 1 && std::ifstream(log).peek() == EOF)
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (argc > 1) on_host.reset();
  });
  // CHECK: falx check: endless_wait.cpp:[[@LINE+4]]: this wait for kernel 'blocked' (endless_wait.cpp:[[@LINE-8]]) can never end, as the host_accessor from endless_wait.cpp:[[@LINE-11]] is still alive
  // CHECK-NEXT: End the accessor's scope
  // CHECK: the program would have waited for ever, and was stopped there.
  // PLAIN: has waited 3 seconds for kernel 'blocked' {{.*}} which a live host_accessor holds up. The same thread made that accessor
  queue.wait();
  releaser.join();
  // PLAIN: it went on
  std::puts("it went on");
}
