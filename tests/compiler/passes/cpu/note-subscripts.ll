; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=note-subscripts --target=x86-64-v3 | FileCheck %s --implicit-check-not="call void"

; Not noted are an index that is plainly right, an address that is only taken, and a walk from the first row.
; CHECK: call void @__falx_kept_subscript(i64 %i, i64 4)
; CHECK-NEXT: %used = getelementptr

define void @kernel(ptr %arguments) {
  %i = load i64, ptr %arguments
  %line = alloca [4 x i32]
  %grid = alloca [2 x [3 x i32]]
  %used = getelementptr [4 x i32], ptr %line, i64 0, i64 %i
  store i32 1, ptr %used
  %last = getelementptr [4 x i32], ptr %line, i64 0, i64 3
  store i32 1, ptr %last
  %end = getelementptr [4 x i32], ptr %line, i64 0, i64 4
  store ptr %end, ptr %arguments
  %row = getelementptr [2 x [3 x i32]], ptr %grid, i64 0, i64 0
  %flat = getelementptr [3 x i32], ptr %row, i64 0, i64 %i
  store i32 1, ptr %flat
  ret void
}
