project('user', 'cpp', default_options: ['b_lto=true', 'b_lto_threads=1', 'cpp_std=c++20', 'werror=true'])
executable('program', '../empty_kernel.cpp', cpp_args: ['-fsycl', '-fsycl-targets=spir64'])
