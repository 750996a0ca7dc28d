; RUN: falx-codegen %s --pass=pool-constants --target=spirv64 | FileCheck %s

; CHECK: [[POOL:%.*]] = load ptr
; CHECK-NEXT: [[FIRST:%.*]] = getelementptr i8, ptr [[POOL]], i64 0
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr i8, ptr [[POOL]], i64 4
; CHECK-NEXT: load i8, ptr [[FIRST]]
; CHECK-NEXT: load i32, ptr [[SECOND]]
@first = constant i8 1
@second = constant i32 2

define void @kernel(ptr %arguments) {
  %a = load i8, ptr @first
  %b = load i32, ptr @second
  ret void
}
