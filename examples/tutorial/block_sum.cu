// Sums an array in CUDA. block_sum.cpp is the same program in SYCL.
#include <cstdio>
#include <vector>

__global__ void add_up(const int *values, int n, int *total) {
  __shared__ int partial[256];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? values[i] : 0;
  for (int step = 128; step > 0; step /= 2) {
    __syncthreads();
    if (t < step) partial[t] += partial[t + step];
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

int main() {
  const int n = 100000, blocks = (n + 255) / 256;
  const std::vector<int> threes(n, 3);
  int *values, *total, result = 0;
  cudaMalloc(&values, n * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemcpy(values, threes.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(total, 0, sizeof(int));
  add_up<<<blocks, 256>>>(values, n, total);
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("The sum is %d\n", result);
  cudaFree(values);
  cudaFree(total);
  return cudaGetLastError();
}
