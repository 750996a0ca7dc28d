; RUN: falx-codegen %s --pass=mark-lane-order | FileCheck %s

; Lane 1 adds to what all have stored.
; CHECK: store i32 0, ptr %sum
; CHECK: call void @__falx_lane_order(i1 true)
; CHECK-NEXT: br i1 %is_mine
; CHECK: {{^}}done:
; CHECK-NEXT: call void @__falx_lane_order(i1 true)

define void @kernel(ptr %arguments) {
  %sum = load ptr, ptr %arguments
  store i32 0, ptr %sum
  %lane = call i32 @__falx_local_id(i32 0)
  %is_mine = icmp eq i32 %lane, 1
  br i1 %is_mine, label %mine, label %done
mine:
  store i32 1, ptr %sum
  br label %done
done:
  %seen = load i32, ptr %sum
  ret void
}
declare i32 @__falx_local_id(i32)
