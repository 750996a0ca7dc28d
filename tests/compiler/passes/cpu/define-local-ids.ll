; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=define-local-ids --target=x86-64-v3 --group-size=64 | FileCheck %s

; A small kernel gets two registers of 8 lanes, so the group is 4 gangs.
; CHECK: i64 range(i64 0, 4) %linear
; CHECK: [[LANE:%.*]] = call i64 @__falx_cpu_lane()
; CHECK: [[FIRST:%.*]] = mul nuw nsw i64 %linear, 16
; CHECK-NEXT: [[X:%.*]] = or disjoint i64 [[FIRST]], [[LANE]]
; CHECK: store i64 [[X]], ptr %local

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  store i64 %x, ptr %local
  ret i32 0
}
