; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=copy-for-full-gangs --target=x86-64-v3 --group-size=64 | FileCheck %s

; CHECK: [[ALL:%.*]] = call i1 @__falx_cpu_all_lanes(i1 %is_inside, i1 true)
; CHECK-NEXT: br i1 [[ALL]], label %inside.full, label %partial
; CHECK: {{^}}partial:
; CHECK-NEXT: br i1 %is_inside, label %inside, label %done
; CHECK: {{^}}inside.full:
; CHECK: store i32 1

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %lane = call i64 @__falx_cpu_lane()
  %is_inside = icmp ult i64 %lane, %group_x
  br i1 %is_inside, label %inside, label %done
inside:
  %place = getelementptr i32, ptr %local, i64 %lane
  store i32 1, ptr %place
  br label %done
done:
  ret i32 0
}
declare i64 @__falx_cpu_lane()
