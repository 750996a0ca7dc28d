; RUN: falx-codegen %s --pass=define-range-ids | FileCheck %s

; The query moves up to the loop's body, which has the ids as parameters.
; CHECK: define internal void @body(
; CHECK-NOT: @__falx_global_id
; CHECK: select i1 true, i64 %y, i64 %x
; CHECK-NOT: call {{.*}}@__falx_global_id

define void @kernel(ptr %arguments) {
  call void @__falx_for_each_item(i32 2, ptr @body, ptr %arguments)
  ret void
}

define internal void @body(ptr %context, i64 %x, i64 %y, i64 %z) {
  %row = call i64 @this_row()
  store i64 %row, ptr %context
  ret void
}

define internal i64 @this_row() {
  %id = call i64 @__falx_global_id(i32 1)
  ret i64 %id
}
declare void @__falx_for_each_item(i32, ptr, ptr)
declare i64 @__falx_global_id(i32)
