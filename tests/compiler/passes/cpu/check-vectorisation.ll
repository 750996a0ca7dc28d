; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=check-vectorisation --target=x86-64-v3 --group-size=64 --emit=shapes | FileCheck %s
; RUN: sed 's/ptr %%local, i64 %%lane/ptr %%local, i64 %%square/' %s > %t.ll
; RUN: not falx-codegen %t.ll --pass=check-vectorisation --target=x86-64-v3 --group-size=64 2>&1 | grep 'use scattered memory'

; CHECK: %square = {{.*}}; varying
; CHECK: %place = {{.*}}; stride 4
; CHECK: %shared = {{.*}}; uniform

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %lane = call i64 @__falx_cpu_lane()
  %square = mul i64 %lane, %lane
  %place = getelementptr i32, ptr %local, i64 %lane
  br label %loop
loop:
  %shared = load i1, ptr %arguments
  store i32 1, ptr %place
  br i1 %shared, label %loop, label %done
done:
  ret i32 0
}
declare i64 @__falx_cpu_lane()
