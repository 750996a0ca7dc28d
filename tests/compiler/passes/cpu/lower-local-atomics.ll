; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=lower-local-atomics --target=x86-64-v3 | FileCheck %s

; CHECK: [[OLD:%.*]] = load i32, ptr %arguments
; CHECK-NEXT: [[NEW:%.*]] = add i32 [[OLD]], 1
; CHECK-NEXT: store i32 [[NEW]], ptr %arguments
; CHECK-NEXT: atomicrmw add ptr %arguments, i32 2 monotonic

define void @kernel(ptr %arguments) {
  %first = atomicrmw add ptr %arguments, i32 1 syncscope("singlethread") monotonic
  %second = atomicrmw add ptr %arguments, i32 2 monotonic
  ret void
}
