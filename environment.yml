# What Falx is built from, for any Linux and without root. docs/installing.md has the commands.
name: falx
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - cmake >=3.25
  - ninja
  # From here on, the list is the same as that under `host` in packaging/conda/recipe.yaml.
  - clangdev 22.*
  - clangxx 22.*
  - cli11
  - cuda-cudart-dev
  - cuda-nvcc-tools
  - cuda-nvtx-dev
  - cuda-nvvm-tools
  - cuda-version 13.0.*
  - eigen
  - libhwloc
  - lld 22.*
  - llvmdev 22.*
  - nlohmann_json >=3.11
  - opencl-headers
  - rocm-device-libs
  - sysroot_linux-64 2.28.*
  - xxhash
  - zlib
  - zstd
