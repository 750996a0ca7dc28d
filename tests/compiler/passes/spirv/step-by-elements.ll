; RUN: falx-codegen %s --pass=step-by-elements --target=spirv64 | FileCheck %s

; CHECK: [[PLACE:%.*]] = getelementptr float, ptr %arguments, i64 %i
; CHECK-NEXT: load float, ptr [[PLACE]]

define void @kernel(ptr %arguments, i64 %i) {
  %bytes = shl i64 %i, 2
  %place = getelementptr i8, ptr %arguments, i64 %bytes
  %value = load float, ptr %place
  ret void
}
