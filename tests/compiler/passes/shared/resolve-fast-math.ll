; RUN: falx-codegen %s --pass=resolve-fast-math --target=spirv64 | FileCheck %s

; A product is fused only if sums are all that use it. No flag stays.
; CHECK: [[SUM:%.*]] = call float @llvm.fma.f32(float %a, float %a, float 1.0
; CHECK-NEXT: store float [[SUM]]
; CHECK-NEXT: %kept = fmul float %a, 3.0
; CHECK-NEXT: store float %kept
; CHECK-NEXT: fadd float %kept, 1.0
; CHECK: [[SQUARE:%.*]] = fmul float %a, %a
; CHECK-NEXT: store float [[SQUARE]]
; CHECK-NEXT: [[NEGATED:%.*]] = fneg float %kept
; CHECK-NEXT: [[INVERSE:%.*]] = call afn float @llvm.pow.f32(float %a, float [[NEGATED]])
; CHECK-NEXT: fmul float %a, [[INVERSE]]

define void @kernel(ptr %arguments) {
  %a = load float, ptr %arguments
  %product = fmul contract float %a, %a
  %sum = fadd contract float %product, 1.0
  store float %sum, ptr %arguments
  %kept = fmul contract float %a, 3.0
  store float %kept, ptr %arguments
  %other = fadd contract float %kept, 1.0
  store float %other, ptr %arguments
  %power = call float @llvm.pow.f32(float %a, float 2.0)
  store float %power, ptr %arguments
  %divisor = call fast float @llvm.pow.f32(float %a, float %kept)
  %quotient = fdiv fast float %a, %divisor
  store float %quotient, ptr %arguments
  ret void
}
