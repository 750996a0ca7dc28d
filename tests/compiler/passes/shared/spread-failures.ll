; RUN: falx-codegen %s --pass=spread-failures --constant=1 | FileCheck %s

; CHECK: call void @__falx_group_barrier()
; CHECK: [[FAILED:%.*]] = call i1 @__falx_has_failed(
; CHECK-NEXT: br i1 [[FAILED]]

@why = private constant [4 x i8] c"why\00"

define void @kernel(ptr %arguments) {
  %is_wrong = load i1, ptr %arguments
  br i1 %is_wrong, label %wrong, label %right
wrong:
  call void @__falx_fail(ptr @why)
  unreachable
right:
  call void @__falx_group_barrier()
  ret void
}
declare void @__falx_fail(ptr)
declare void @__falx_group_barrier()
