; REQUIRES: cuda
; RUN: falx-codegen %s --pass=use-ftz-rsqrt --target=sm_80 | FileCheck %s

; CHECK: call float @llvm.nvvm.rsqrt.approx.ftz.f(float %softened)
; CHECK-NEXT: call float @llvm.nvvm.rsqrt.approx.f(float %x)

define void @kernel(ptr %arguments, float %x) {
  %softened = fadd float %x, 0.5
  %first = call float @llvm.nvvm.rsqrt.approx.f(float %softened)
  %second = call float @llvm.nvvm.rsqrt.approx.f(float %x)
  ret void
}
