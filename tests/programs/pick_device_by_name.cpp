// Tutorial style: the old header, both namespaces open, and a class derived from device_selector.
#include <CL/sycl.hpp>
#include <iostream>
using namespace sycl;
using namespace std;

struct named_device : device_selector {
  string wanted;
  explicit named_device(string name) : wanted(std::move(name)) {}
  int operator()(const device &candidate) const override {
    return candidate.get_info<info::device::name>() == wanted ? 100 : -1;
  }
};

int main() {
  for (const device &each : device::get_devices()) {
    const string name = each.get_info<info::device::name>();
    queue chosen(named_device{name});
    if (chosen.get_device().get_info<info::device::name>() != name)
      return cout << "missed " << name << '\n', 1;
  }
  try {
    queue none(named_device{"no such card"});
    return cout << "a device matched a name that none has\n", 1;
  } catch (const sycl::exception &e) {
    if (e.code() != sycl::errc::runtime || !*e.what()) return cout << "wrong or empty error\n", 1;
  }
  cout << "ok\n";
}
