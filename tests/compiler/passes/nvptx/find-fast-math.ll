; REQUIRES: cuda
; RUN: falx-codegen %s --pass=find-fast-math,use-bare-approximations --target=sm_80 | FileCheck %s

; CHECK: call float @llvm.nvvm.ex2.approx.ftz.f32(float %x)
; CHECK-NEXT: call float @llvm.nvvm.lg2.approx.ftz.f(float %x)
; CHECK-NEXT: call float @llvm.nvvm.sqrt.approx.ftz.f(float %x)

define void @kernel(ptr %arguments, float %x) "falx-fast-math" {
  %power = call float @llvm.nvvm.ex2.approx.f32(float %x)
  %logarithm = call float @llvm.nvvm.lg2.approx.f(float %x)
  %root = call float @llvm.nvvm.sqrt.approx.f(float %x)
  ret void
}
