; REQUIRES: cuda
; RUN: falx-codegen %s --pass=lower-library-calls --target=sm_80 | FileCheck %s

; CHECK: call float @__nv_expf(float %x)
; CHECK-NEXT: call float @__nv_fast_logf(float %x)
; CHECK-NEXT: call float @llvm.sqrt.f32(float %x)
; CHECK: call void @__nv_sincosf(float %x,
; CHECK: %[[SIZE:.*]] = bitcast i32 {{.*}} to float
; CHECK-NEXT: call float @__nv_fast_powf(float %[[SIZE]],
; CHECK: call i32 @vprintf(ptr %arguments,

define void @kernel(ptr %arguments, float %x) {
  %hidden = call float @llvm.arithmetic.fence.f32(float %x)
  %precise = call float @llvm.exp.f32(float %hidden)
  %quick = call afn float @llvm.log.f32(float %x)
  %native = call float @llvm.sqrt.f32(float %x)
  %sine = call float @llvm.sin.f32(float %x)
  %cosine = call float @llvm.cos.f32(float %x)
  %power = call afn float @llvm.pow.f32(float %x, float %x)
  %count = call i32 (ptr, ...) @printf(ptr %arguments, i32 1)
  ret void
}
declare i32 @printf(ptr, ...)
