; RUN: falx-codegen %s --pass=link-lane-subsets | FileCheck %s

; The barrier of the whole sub-group must tell its lanes from those that wait for fewer.
; CHECK: call void @__falx_barrier_among(i64 3)
; CHECK-NEXT: call void @__falx_barrier_among(i64 0)
; CHECK: define {{.*}}@__falx_barrier_among(
; CHECK: call {{.*}}@__falx_exchange(

define void @kernel(ptr %arguments) {
  call void @__falx_barrier_among(i64 3)
  call void @__falx_sub_group_barrier()
  ret void
}
declare void @__falx_barrier_among(i64)
declare void @__falx_sub_group_barrier()
