; RUN: falx-codegen %s --pass=unroll-small-loops | FileCheck %s

; CHECK-NOT: phi
; CHECK: store volatile i32 0
; CHECK-NEXT: store volatile i32 1
; CHECK-NEXT: ret void

define void @kernel(ptr %arguments) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr %arguments
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}
