// The benchmark kernels in CUDA.
#include "problems.hpp"

namespace twin {

constexpr int block = 256;
constexpr int tile = bench::matmul::tile;

void check(cudaError_t result) {
  if (result == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(result));
  std::exit(1);
}

template <class T> class gpu_array {
public:
  explicit gpu_array(const std::vector<T> &values) : bytes_(values.size() * sizeof(T)) {
    check(cudaMalloc(&data_, bytes_));
    check(cudaMemcpy(data_, values.data(), bytes_, cudaMemcpyDefault));
  }
  gpu_array(const gpu_array &) = delete;
  gpu_array &operator=(const gpu_array &) = delete;
  ~gpu_array() { check(cudaFree(data_)); }

  T *get() const { return data_; }
  std::vector<T> to_host() const {
    std::vector<T> values(bytes_ / sizeof(T));
    check(cudaMemcpy(values.data(), data_, bytes_, cudaMemcpyDefault));
    return values;
  }

private:
  size_t bytes_;
  T *data_ = nullptr;
};

template <class Launch> void time_launch(const char *name, Launch launch) {
  bench::time_kernel(name, launch, [] { check(cudaDeviceSynchronize()); });
  check(cudaGetLastError());
}

unsigned blocks_for(size_t count, size_t size) { return (count + size - 1) / size; }

__global__ void triad_kernel(double *__restrict__ a, const double *__restrict__ b,
                             const double *__restrict__ c, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + bench::streams::scalar * c[i];
}

__global__ void dot_kernel(double *sum, const double *__restrict__ b, const double *__restrict__ c,
                           unsigned n) {
  __shared__ double warp_sums[block / 32];
  double own = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    own += b[i] * c[i];
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(~0U, own, distance);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < block / 32; ++warp) own += warp_sums[warp];
  atomicAdd(sum, own);
}

__global__ void matmul_kernel(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b,
                              int n) {
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile];
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int row = static_cast<int>(blockIdx.y) * tile + y;
  const int column = static_cast<int>(blockIdx.x) * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void stencil_kernel(float *__restrict__ out, const float *__restrict__ in, int n) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) + 1;
  const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y) + 1;
  const int i = y * n + x;
  if (x < n - 1 && y < n - 1) out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void nbody_kernel(float *__restrict__ out, const bench::nbody::body *__restrict__ bodies, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  const bench::nbody::body me = bodies[i];
  float3 sum = {0, 0, 0};
  for (int j = 0; j < n; ++j) {
    const bench::nbody::body other = bodies[j];
    const float3 d = {other.x - me.x, other.y - me.y, other.z - me.z};
    const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + bench::nbody::softening);
    const float pull = other.mass * inverse * inverse * inverse;
    sum = {sum.x + d.x * pull, sum.y + d.y * pull, sum.z + d.z * pull};
  }
  out[i] = sum.x;
  out[n + i] = sum.y;
  out[2 * n + i] = sum.z;
}

void streams(const bench::streams &problem) {
  const gpu_array a(problem.b);
  const gpu_array b(problem.b);
  const gpu_array c(problem.c);
  time_launch("triad", [&] {
    triad_kernel<<<blocks_for(problem.size, block), block>>>(a.get(), b.get(), c.get(), problem.size);
  });
  problem.check_triad(a.to_host());

  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const gpu_array sum(std::vector<double>(1));
  time_launch("dot", [&] {
    check(cudaMemsetAsync(sum.get(), 0, sizeof(double)));
    dot_kernel<<<8 * multiprocessors, block>>>(sum.get(), b.get(), c.get(), problem.size);
  });
  problem.check_dot(sum.to_host()[0]);
}

void matmul(const bench::matmul &problem) {
  const gpu_array a(problem.a);
  const gpu_array b(problem.b);
  const gpu_array c(problem.b);
  const unsigned blocks = problem.side / tile;
  time_launch("matmul", [&] {
    matmul_kernel<<<dim3(blocks, blocks), dim3(tile, tile)>>>(c.get(), a.get(), b.get(), problem.side);
  });
  problem.check(c.to_host());
}

void stencil(const bench::stencil &problem) {
  const gpu_array in(problem.in);
  const gpu_array out(std::vector<float>(problem.size));
  const dim3 grid(blocks_for(problem.side - 2, 32), blocks_for(problem.side - 2, 8));
  time_launch("stencil", [&] { stencil_kernel<<<grid, dim3(32, 8)>>>(out.get(), in.get(), problem.side); });
  problem.check(out.to_host());
}

void nbody(const bench::nbody &problem) {
  const gpu_array bodies(problem.bodies);
  const gpu_array out(std::vector<float>(3 * size_t(problem.count)));
  time_launch("nbody", [&] {
    nbody_kernel<<<blocks_for(problem.count, block), block>>>(out.get(), bodies.get(), problem.count);
  });
  problem.check(out.to_host());
}

} // namespace twin

int main() {
  using namespace twin;
  streams(bench::streams(true));
  matmul(bench::matmul(true));
  stencil(bench::stencil(true));
  nbody(bench::nbody(true));
}
