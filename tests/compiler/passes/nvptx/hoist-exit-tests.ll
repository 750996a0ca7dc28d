; REQUIRES: cuda
; RUN: falx-codegen %s --pass=hoist-exit-tests --target=sm_80 | FileCheck %s

; CHECK: %more = icmp ult i32 %i, 255
; CHECK-NEXT: %next = add i32 %i, 1

define void @kernel(ptr %arguments) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, 255
  br i1 %more, label %loop, label %done
done:
  ret void
}
