; RUN: falx-codegen %s --pass=load-kernel --pass=check-meaning | FileCheck %s

; The plain canonical form has a product where this one still has a power, and so takes its place.
; CHECK-NOT: call {{.*}} @llvm.pow
; CHECK: fmul float %x

define void @kernel(ptr %functor) {
  %x = load float, ptr %functor
  %square = call float @llvm.pow.f32(float %x, float 2.0)
  store float %square, ptr %functor
  ret void
}
