; RUN: falx-codegen %s --pass=expand-constant-expressions --target=spirv64 | FileCheck %s

; CHECK: [[PLACE:%.*]] = getelementptr i8, ptr @table, i64 4
; CHECK-NEXT: load i32, ptr [[PLACE]]
@table = constant [2 x i32] [i32 1, i32 2]

define void @kernel(ptr %arguments) {
  %value = load i32, ptr getelementptr (i8, ptr @table, i64 4)
  ret void
}
