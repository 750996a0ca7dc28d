; RUN: falx-codegen %s --pass=lower-group-scope | FileCheck %s

; Only the leader stores, between barriers.
; CHECK: call void @__falx_group_barrier()
; CHECK-NEXT: [[ID:%.*]] = call i32 @__falx_local_linear_id()
; CHECK-NEXT: [[LEADS:%.*]] = icmp eq i32 [[ID]], 0
; CHECK-NEXT: br i1 [[LEADS]]
; CHECK: store i32 7
; CHECK: call void @__falx_group_barrier()
; CHECK: call void @__falx_work_item_scope(
; CHECK-NEXT: call void @__falx_group_barrier()

define void @kernel(ptr %arguments) {
  %out = load ptr, ptr %arguments
  store i32 7, ptr %out
  call void @__falx_work_item_scope(ptr @body, ptr %arguments)
  ret void
}

define internal void @body(ptr %context) {
  ret void
}
declare void @__falx_work_item_scope(ptr, ptr)
