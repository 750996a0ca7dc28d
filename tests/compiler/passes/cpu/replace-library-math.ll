; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=replace-library-math --target=x86-64-v3 | FileCheck %s

; CHECK: call float @__falx_cpu_expf(float %x)
; CHECK-NEXT: call afn float @llvm.exp.f32(float %x)
; CHECK: define {{.*}}@__falx_cpu_expf(

define void @kernel(ptr %arguments) {
  %x = load float, ptr %arguments
  %precise = call float @llvm.exp.f32(float %x)
  %quick = call afn float @llvm.exp.f32(float %x)
  ret void
}
