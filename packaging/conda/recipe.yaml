# The conda package. docs/installing.md has the command that builds it.
package:
  name: falx
  version: 0.2.0

source:
  path: ../..
  filter:
    exclude: [build/, build-*/]

build:
  number: 0
  skip: target_platform != "linux-64"
  # Binaries name the prefix only in the text of assertions, and some hold bitcode that must not be rewritten.
  prefix_detection:
    ignore_binary_files: true
  dynamic_linking:
    missing_dso_allowlist: [ld-linux*, libc.so.*, libdl.so.*, libm.so.*, libpthread.so.*]
  script:
    - CONDA_PREFIX=$PREFIX cmake --preset conda -DCMAKE_INSTALL_PREFIX=$PREFIX
    - cmake --build build --target product --parallel $CPU_COUNT
    - cmake --install build --strip

requirements:
  build:
    - ccache
    - cmake >=3.25
    - ninja
  # Clang is among these because the plugin is built for the very Clang that loads it.
  host:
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
  run:
    # It brings the C and C++ headers and the linker.
    - clangxx 22.*
    # For CMake's scan of C++20 files, and for the sanitizers
    - clang-tools 22.*
    - compiler-rt 22.*
    - ${{ pin_compatible("libgcc", upper_bound=None) }}
    - ${{ pin_compatible("libstdcxx", upper_bound=None) }}
    - sysroot_linux-64 >=2.28
  ignore_run_exports:
    # Only their headers are used. NVIDIA's driver is opened at run time.
    from_package: [cuda-cudart-dev, cuda-nvtx-dev, cuda-version, xxhash]

tests:
  - script:
      - falx++ $PREFIX/share/doc/falx/examples/vector_add.cpp -o vector_add
      - ONEAPI_DEVICE_SELECTOR=cpu FALX_CACHE_DIR=cache ./vector_add

about:
  summary: SYCL 2020 compiler and runtime for CPUs and GPUs
  # NOTICES.md says which part has which.
  license: >-
    Apache-2.0 WITH LLVM-exception AND LicenseRef-NVIDIA-End-User-License-Agreement AND MPL-2.0 AND MIT AND BSD-2-Clause
    AND BSD-3-Clause AND GPL-3.0-or-later WITH GCC-exception-3.1
  license_file: [LICENSE.txt, NOTICES.md, licenses/]
