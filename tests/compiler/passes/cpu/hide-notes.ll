; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=hide-notes,resolve-fast-math --target=x86-64-v3 | FileCheck %s

; A product is fused although a debugger is shown its value.
; CHECK: call void @llvm.assume(i1 true) [ "nest"(i32 4), "nest"(ptr %mirror), "nest"(float %product) ]
; CHECK-NEXT: call float @llvm.fma.f32(float %a, float %a, float %a)

define void @kernel(ptr %arguments, ptr %mirror, float %a) {
  %product = fmul contract float %a, %a
  call void (...) @falx.note(i32 4, ptr %mirror, float %product)
  %sum = fadd contract float %product, %a
  store float %sum, ptr %arguments
  ret void
}
declare void @falx.note(...)
