; RUN: falx-codegen %s --pass=hide-inexact-math --target=spirv64+cpu | FileCheck %s
; RUN: %if x86-64 %{ falx-codegen %s --pass=hide-inexact-math | FileCheck --check-prefix=CPU %s %}

; A square root is exact.
; CHECK: [[HIDDEN:%.*]] = call float @llvm.arithmetic.fence.f32(float %x)
; CHECK-NEXT: call float @llvm.sin.f32(float [[HIDDEN]])
; CHECK-NEXT: call float @llvm.sqrt.f32(float %x)
; CPU: call float @falx.math.sinf(float %x)
; CPU-NEXT: call float @llvm.sqrt.f32(float %x)

define void @kernel(ptr %arguments) {
  %x = load float, ptr %arguments
  %sine = call float @llvm.sin.f32(float %x)
  %root = call float @llvm.sqrt.f32(float %x)
  ret void
}
