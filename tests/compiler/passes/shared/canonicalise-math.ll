; RUN: falx-codegen %s --pass=canonicalise-math | FileCheck %s

; CHECK: call float @llvm.sqrt.f32(float %x)
; CHECK: call float @erff(float %x)
; CHECK: declare float @erff(float) [[PURE:#[0-9]+]]
; CHECK: attributes [[PURE]] = { speculatable willreturn memory(none) }

define void @kernel(ptr %arguments) {
  %x = load float, ptr %arguments
  %root = call float @sqrtf(float %x)
  %error = call float @erff(float %x)
  ret void
}
declare float @sqrtf(float)
declare float @erff(float)
