; REQUIRES: amd
; RUN: falx-codegen %s --pass=link-ocml --target=gfx90a | FileCheck %s

; The back end lowers a square root well enough by itself. The library's tgamma of a float is too inexact.
; CHECK: call float @__ocml_sin_f32(float %x)
; CHECK-NEXT: call float @llvm.sqrt.f32(float %x)
; CHECK: call double @__ocml_tgamma_f64(
; CHECK: define {{.*}}float @__ocml_sin_f32(
target triple = "amdgcn-amd-amdhsa"

define void @kernel(ptr %arguments, float %x) {
  %sine = call float @llvm.sin.f32(float %x)
  %root = call float @llvm.sqrt.f32(float %x)
  %gamma = call float @tgammaf(float %x)
  ret void
}

declare float @tgammaf(float)
