; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=instrument --target=x86-64-v3 --check | FileCheck %s

; An access that is plainly within a private variable needs no check.
; CHECK: call void @__falx_check_start_item()
; CHECK: store i32 1, ptr %own
; CHECK: [[BOUNDS:%.*]] = call ptr @__falx_check_find(ptr %out)
; CHECK-NEXT: [[CHECKED:%.*]] = call ptr @__falx_check_access(ptr [[BOUNDS]], ptr %place, i64 4,
; CHECK-NEXT: store i32 2, ptr [[CHECKED]]
; CHECK-NEXT: call void @__falx_check_wait(i32 0, i32 1)
; CHECK-NEXT: call void @__falx_group_barrier()
; CHECK-NEXT: call void @__falx_check_resume()

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %own = alloca i32
  store i32 1, ptr %own
  %out = load ptr, ptr %arguments
  %place = getelementptr i32, ptr %out, i64 %x
  store i32 2, ptr %place
  call void @__falx_group_barrier()
  ret i32 0
}
declare void @__falx_group_barrier()
