; REQUIRES: cuda
; RUN: falx-codegen %s --pass=link-libdevice --target=sm_80 | FileCheck %s

; CHECK: define internal {{.*}}float @__nv_fast_sinf(
; CHECK: [[HIDDEN:%.*]] = call float @llvm.arithmetic.fence.f32(
; CHECK-NEXT: call float @llvm.nvvm.sin.approx{{.*}}(float [[HIDDEN]])

define void @kernel(ptr %arguments) {
  %sine = call float @__nv_fast_sinf(float 1.0)
  ret void
}
declare float @__nv_fast_sinf(float)
