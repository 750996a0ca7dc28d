; RUN: falx-codegen %s --pass=allow-undefined-values | FileCheck %s

; CHECK: call i32 @__falx_shuffle(i32 %padding, i32 0)
; CHECK: declare i32 @__falx_shuffle(i32, i32)

define void @kernel(ptr %arguments) {
  %padding = load i32, ptr %arguments
  %moved = call noundef i32 @__falx_shuffle(i32 noundef %padding, i32 noundef 0)
  ret void
}
declare noundef i32 @__falx_shuffle(i32 noundef, i32 noundef)
