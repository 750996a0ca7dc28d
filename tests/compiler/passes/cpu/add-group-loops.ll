; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=add-group-loops --target=x86-64-v3 --scalar | FileCheck %s

; CHECK: define i32 @__falx_cpu_resume({{.*}} [[INLINE:#[0-9]+]]
; CHECK-DAG: define {{.*}}void @__falx_cpu_run_groups(
; CHECK-DAG: call i32 @__falx_cpu_resume(
; CHECK: attributes [[INLINE]] = { alwaysinline }

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  store i64 %x, ptr %local
  ret i32 0
}
