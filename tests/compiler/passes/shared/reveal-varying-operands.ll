; RUN: falx-codegen %s --pass=reveal-varying-operands | FileCheck %s

; A constant is mixed with a zero that no compiler knows. What is loaded needs none.
; CHECK: [[ZERO:%.*]] = load i32
; CHECK: call float @llvm.sin.f32(float %x)
; CHECK-NEXT: [[MIXED:%.*]] = xor i32 1073741824, [[ZERO]]
; CHECK-NEXT: [[TWO:%.*]] = bitcast i32 [[MIXED]] to float
; CHECK-NEXT: call float @llvm.sin.f32(float [[TWO]])

define void @kernel(ptr %arguments) {
  %x = load float, ptr %arguments
  %hidden = call float @llvm.arithmetic.fence.f32(float %x)
  %first = call float @llvm.sin.f32(float %hidden)
  %two = call float @llvm.arithmetic.fence.f32(float 2.0)
  %second = call float @llvm.sin.f32(float %two)
  ret void
}
