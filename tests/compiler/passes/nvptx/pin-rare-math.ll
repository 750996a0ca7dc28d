; REQUIRES: cuda
; RUN: falx-codegen %s --pass=pin-rare-math,simplify --target=sm_80 | FileCheck %s

; The cosine of each iteration leaves the loop, and the sine of one case stays.
; CHECK: @llvm.cos.f32
; CHECK: {{^}}loop:
; CHECK: {{^}}rare:
; CHECK-NEXT: @llvm.sin.f32

define void @kernel(ptr %arguments, float %x) {
entry:
  br label %loop
loop:
  %kind = load volatile i32, ptr %arguments
  %cosine = call float @llvm.cos.f32(float %x)
  store volatile float %cosine, ptr %arguments
  switch i32 %kind, label %next [ i32 1, label %rare  i32 2, label %done  i32 3, label %done  i32 4, label %done ]
rare:
  %sine = call float @llvm.sin.f32(float %x)
  store volatile float %sine, ptr %arguments
  br label %next
next:
  br label %loop
done:
  ret void
}
