; RUN: falx-codegen %s --pass=lower-printf | FileCheck %s

; Each value becomes a word; 1.0 as the bits of a double.
; CHECK: [[WORDS:%.*]] = alloca [2 x i64]
; CHECK: store i64 7,
; CHECK: store i64 4607182418800017408,
; CHECK-NEXT: call i32 @__falx_print(ptr %arguments, ptr [[WORDS]], i32 2, i1 false)

define void @kernel(ptr %arguments) {
  %count = call i32 (ptr, ...) @printf(ptr %arguments, i32 7, double 1.0)
  ret void
}
declare i32 @printf(ptr, ...)
