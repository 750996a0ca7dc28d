; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=order-lock-step-accesses --target=x86-64-v3 --scalar | FileCheck %s

; A lane reads its neighbour's element with no barrier.
; CHECK: call void @__falx_lane_order(i1 false)
; CHECK-NEXT: store i32 1, ptr %own
; CHECK: call void @__falx_lane_order(i1 false)
; CHECK-NEXT: load i32, ptr %neighbour

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %own = getelementptr i32, ptr %local, i64 %x
  store i32 1, ptr %own
  %neighbour = getelementptr i32, ptr %own, i64 1
  %seen = load i32, ptr %neighbour
  ret i32 0
}
