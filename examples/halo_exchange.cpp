// Heat spreads over a grid whose rows are divided among MPI ranks, each with a device of its own:
//   OMPI_CXX=falx++ mpicxx halo_exchange.cpp -o halo_exchange
//   FALX_DEVICE=rank mpirun -n 2 ./halo_exchange
#include <sycl/sycl.hpp>

#include <mpi.h>

namespace {

constexpr size_t width = 512;
constexpr size_t rows_per_rank = 128;
constexpr int steps = 50;

float initial(size_t row, size_t column) { return static_cast<float>((row * 7 + column * 13) % 32); }

// The grid wraps around in both directions.
float diffused(const float *above, const float *here, const float *below, size_t column) {
  return 0.25F *
         (above[column] + below[column] + here[(column + 1) % width] + here[(column + width - 1) % width]);
}

std::vector<float> whole_grid_on_host(size_t rows) {
  std::vector<float> grid(rows * width);
  std::vector<float> next(grid.size());
  for (size_t i = 0; i < grid.size(); ++i) grid[i] = initial(i / width, i % width);
  for (int step = 0; step < steps; ++step, grid.swap(next))
    for (size_t i = 0; i < grid.size(); ++i) {
      const auto row = [&](size_t down) { return &grid[(i / width + down) % rows * width]; };
      next[i] = diffused(row(rows - 1), row(0), row(1), i % width);
    }
  return grid;
}

// Rows 1 to `rows_per_rank` are this rank's. The two beyond them are copies of its neighbours' edges.
void exchange_halos(sycl::queue &queue, float *grid, float *staging, int up, int down) {
  const auto shift = [&](size_t sent_row, int to, size_t received_row, int from) {
    queue.copy(grid + sent_row * width, staging, width).wait();
    MPI_Sendrecv_replace(staging, width, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    queue.copy(staging, grid + received_row * width, width);
  };
  shift(1, up, rows_per_rank + 1, down);
  shift(rows_per_rank, down, 0, up);
}

bool run(int rank, int ranks) {
  sycl::queue queue(sycl::property::queue::in_order{});
  auto *grid = sycl::malloc_device<float>((rows_per_rank + 2) * width, queue);
  auto *next = sycl::malloc_device<float>((rows_per_rank + 2) * width, queue);
  auto *staging = sycl::malloc_host<float>(width, queue);
  const size_t first_row = rank * rows_per_rank;
  const sycl::range<2> own(rows_per_rank, width);

  queue.parallel_for(
      own, [=](sycl::id<2> at) { grid[(at[0] + 1) * width + at[1]] = initial(first_row + at[0], at[1]); });
  for (int step = 0; step < steps; ++step, std::swap(grid, next)) {
    exchange_halos(queue, grid, staging, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
    queue.parallel_for(own, [=](sycl::id<2> at) {
      const float *above = grid + at[0] * width;
      next[(at[0] + 1) * width + at[1]] = diffused(above, above + width, above + 2 * width, at[1]);
    });
  }

  std::vector<float> result(own.size());
  queue.copy(grid + width, result.data(), result.size()).wait();
  for (float *memory : {grid, next, staging}) sycl::free(memory, queue);
  const std::vector<float> expected = whole_grid_on_host(ranks * rows_per_rank);
  const bool right = std::equal(result.begin(), result.end(), &expected[first_row * width],
                                [](float x, float y) { return std::abs(x - y) < 1e-3F; });
  std::printf("rank %d on %s: %s\n", rank, queue.get_device().get_info<sycl::info::device::name>().c_str(),
              right ? "ok" : "wrong");
  return right;
}

} // namespace

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool right = run(rank, ranks);
  MPI_Finalize();
  return right ? 0 : 1;
}
