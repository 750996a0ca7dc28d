; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=split-regions --pass=call-at-suspend-points --scalar --group-size=64 | FileCheck %s

; CHECK: define i32 @item(
; CHECK: [[STEPS:%.*]] = add i64 %linear, 1
; CHECK: alloca [16 x i8], i64 [[STEPS]]
; CHECK: call i32 @falx.work_item(

; A work-item leaves and comes back through the same call.
; CHECK: define internal i32 @falx.work_item(
; CHECK: call i32 @llvm.eh.sjlj.setjmp(
; CHECK: [[STATUS:%.*]] = phi i32 [ 268435458, %entry ], [ 0, %{{.*}} ]
; CHECK-NEXT: call void @falx.suspend(ptr %{{.*}}, i32 [[STATUS]])

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
entry:
  call void @__falx_group_barrier()
  ret i32 0
}
declare void @__falx_group_barrier()
