; RUN: falx-codegen %s --pass=lower-math --target=spirv64 | FileCheck %s
; RUN: falx-codegen %s --pass=lower-math --target=spirv64+cpu | not grep native_

; CHECK: call float @_Z15__spirv_ocl_sinf(float %x)
; CHECK-NEXT: call afn float @_Z22__spirv_ocl_native_expf(float %x)
; CHECK-NEXT: call float @_Z16__spirv_ocl_fmodff(float %x, float 2.0

define void @kernel(ptr %arguments, float %x) {
  %sine = call float @llvm.sin.f32(float %x)
  %quick = call afn float @llvm.exp.f32(float %x)
  %rest = frem float %x, 2.0
  ret void
}
