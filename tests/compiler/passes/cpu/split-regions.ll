; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=split-regions --target=x86-64-v3 --scalar --group-size=64 | FileCheck %s

; What is loaded is kept in the frames, and what follows from the ids is computed again.
; CHECK: {{^}}choose_region:
; CHECK: [[SLOT:%.*]] = getelementptr inbounds [4 x i8], ptr %{{.*}}, i64 %linear
; CHECK: %own = getelementptr i32, ptr %local, i64 %x
; CHECK: switch i32 %state, label %entry [
; CHECK-NEXT: i32 2, label %resume
; CHECK: store i32 %kept, ptr [[SLOT]]
; CHECK-NEXT: ret i32 268435458
; CHECK: {{^}}resume:
; CHECK-NEXT: [[KEPT:%.*]] = load i32, ptr [[SLOT]]
; CHECK: store i32 [[KEPT]], ptr %own

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
entry:
  %own = getelementptr i32, ptr %local, i64 %x
  %kept = load i32, ptr %local
  call void @__falx_group_barrier()
  store i32 %kept, ptr %own
  ret i32 0
}
declare void @__falx_group_barrier()
