// Times the CUDA versions. Arguments select kernels by part of their name.
#include "device.hpp"

int main(int argc, char **argv) {
  const bench::selection selected(argc, argv, true);
  measure_streams(selected);
  measure_loops(selected);
  measure_groups(selected);
  measure_launches(selected);
}
