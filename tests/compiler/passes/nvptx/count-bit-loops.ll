; REQUIRES: cuda
; RUN: falx-codegen %s --pass=count-bit-loops,optimise --target=sm_80 | FileCheck %s

; CHECK: [[BITS:%.*]] = {{.*}}call {{.*}}@llvm.ctpop.i32(i32 %first)
; CHECK-NEXT: [[COUNT:%.*]] = {{.*}}call i32 @llvm.umax.i32(i32 [[BITS]], i32 1)
; CHECK-NEXT: store i32 [[COUNT]]

define void @kernel(ptr %arguments) {
entry:
  %first = load i32, ptr %arguments
  br label %loop
loop:
  %bits = phi i32 [ %first, %entry ], [ %fewer, %loop ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %lower = add i32 %bits, -1
  %fewer = and i32 %lower, %bits
  %more = add i32 %count, 1
  %is_done = icmp eq i32 %fewer, 0
  br i1 %is_done, label %done, label %loop
done:
  store i32 %more, ptr %arguments
  ret void
}
