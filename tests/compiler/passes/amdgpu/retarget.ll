; REQUIRES: amd
; RUN: falx-codegen %s --pass=retarget --target=gfx90a --group-size=64 | FileCheck %s

; CHECK: target triple = "amdgcn-amd-amdhsa"
; CHECK: define protected amdgpu_kernel void @falx_kernel(ptr addrspace(4) byref(
; CHECK: call void @__falx_item(
; CHECK: define void @__falx_item(
; CHECK-NEXT: store i32 7
; CHECK: "amdgpu-flat-work-group-size"="64,64"

define void @kernel(ptr %arguments) {
  store i32 7, ptr %arguments
  ret void
}
