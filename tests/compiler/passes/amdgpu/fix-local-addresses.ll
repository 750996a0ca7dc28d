; REQUIRES: amd
; RUN: falx-codegen %s --pass=fix-local-addresses --target=gfx90a | FileCheck %s
; CHECK: getelementptr i32, ptr addrspace(3) null, i32 %index

; LLVM still keeps the private array out of local memory.
; RUN: falx-codegen %s --pass=fix-local-addresses --target=gfx90a --emit=asm | grep 'group_segment_fixed_size: 0'

; With other local memory, LLVM chooses the places.
; RUN: sed 's/^; OTHER: //' %s > %t.ll
; RUN: falx-codegen %t.ll --pass=fix-local-addresses --target=gfx90a | grep 'getelementptr.*@accessors'
target triple = "amdgcn-amd-amdhsa"

@accessors = external addrspace(3) global [0 x i8], align 16
; OTHER: @totals = internal addrspace(3) global [4 x i8] undef

define amdgpu_kernel void @kernel(ptr %arguments, i32 %index, i32 %other) "amdgpu-flat-work-group-size"="64,64" {
  %array = alloca [3 x { i32, i16 }], addrspace(5)
  %written = getelementptr inbounds { i32, i16 }, ptr addrspace(5) %array, i32 %index
  store i32 1, ptr addrspace(5) %written
  %read = getelementptr inbounds { i32, i16 }, ptr addrspace(5) %array, i32 %other
  %value = load i32, ptr addrspace(5) %read
  %place = getelementptr i32, ptr addrspace(3) @accessors, i32 %index
  store i32 %value, ptr addrspace(3) %place
  ret void
}
