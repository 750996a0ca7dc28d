; REQUIRES: cuda
; RUN: falx-codegen %s --pass=use-bare-approximations --target=sm_80 | FileCheck %s

; CHECK: call float @llvm.nvvm.rsqrt.approx.ftz.f(float %softened)
; CHECK-NEXT: call float @llvm.nvvm.rsqrt.approx.f(float %x)
; CHECK: call float @llvm.nvvm.rsqrt.approx.ftz.f(float %clamped)
; CHECK: call float @llvm.nvvm.rcp.approx.ftz.f(float %positive)
; CHECK: call float @llvm.nvvm.div.approx.f(float %x, float %may_cancel)

define void @kernel(ptr %arguments, float %x) {
  %softened = fadd float %x, 0.5
  %first = call float @llvm.nvvm.rsqrt.approx.f(float %softened)
  %second = call float @llvm.nvvm.rsqrt.approx.f(float %x)
  %clamped = call float @llvm.maxnum.f32(float %x, float 0.25)
  %third = call float @llvm.nvvm.rsqrt.approx.f(float %clamped)
  %positive = call float @llvm.fma.f32(float %x, float %x, float %clamped)
  %fourth = call float @llvm.nvvm.div.approx.f(float %x, float %positive)
  %may_cancel = call float @llvm.fma.f32(float %x, float %first, float %clamped)
  %fifth = call float @llvm.nvvm.div.approx.f(float %x, float %may_cancel)
  ret void
}
