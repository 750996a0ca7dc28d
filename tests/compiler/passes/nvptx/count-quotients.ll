; REQUIRES: cuda
; RUN: falx-codegen %s --pass=count-quotients --target=sm_80 | FileCheck %s

; CHECK: %[[OWN:quotient[a-z.]*]] = phi i32 [ %[[NEXT:[a-z.]+]], %loop ], [ 0, %entry ]
; CHECK: store volatile i32 %[[OWN]],
; A step of 64 is no whole number of hundreds.
; CHECK: store volatile i32 %uneven,
; CHECK: %[[NEXT]] = add {{.*}}%[[OWN]], 2
define void @kernel(ptr %arguments) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %block = lshr i32 %index, 5
  store volatile i32 %block, ptr %arguments
  %uneven = udiv i32 %index, 100
  store volatile i32 %uneven, ptr %arguments
  %next = add nuw i32 %index, 64
  %more = icmp ult i32 %next, 4096
  br i1 %more, label %loop, label %end
end:
  ret void
}
