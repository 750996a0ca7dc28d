; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=spread-private-arrays --target=x86-64-v3 --group-size=64 | FileCheck %s

; Element i of lane l lies at 16 * i + l.
; CHECK: [[LANE:%.*]] = call i64 @__falx_cpu_lane()
; CHECK-NEXT: [[COPIES:%.*]] = alloca [256 x i8], align 64
; CHECK: [[ROW:%.*]] = shl i32 %{{.*}}, 4
; CHECK-NEXT: [[COLUMN:%.*]] = trunc i64 [[LANE]] to i32
; CHECK-NEXT: or disjoint i32 [[ROW]], [[COLUMN]]
; CHECK: store i32 1, {{.*}} !falx.interleaved

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %array = alloca [4 x i32]
  %place = getelementptr i32, ptr %array, i64 %group_x
  store i32 1, ptr %place
  ret i32 0
}
