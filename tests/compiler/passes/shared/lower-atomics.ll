; RUN: falx-codegen %s --pass=lower-atomics --target=spirv64 | FileCheck %s

; A scope or an order that is not a constant becomes the strongest.
; CHECK: atomicrmw add ptr %arguments, i32 1 syncscope("device") monotonic
; CHECK: cmpxchg ptr %arguments, i64 0, i64 1 syncscope("group") acq_rel acquire
; CHECK: fence seq_cst

define void @kernel(ptr %arguments) {
  %old = call i64 @__falx_atomic(i32 3, i32 0, ptr %arguments, i64 1, i32 0, i32 3)
  %seen = call i64 @__falx_atomic_compare_exchange(i32 2, ptr %arguments, i64 0, i64 1, i32 3, i32 2)
  %any = load i32, ptr %arguments
  call void @__falx_fence(i32 %any, i32 %any)
  ret void
}
declare i64 @__falx_atomic(i32, i32, ptr, i64, i32, i32)
declare i64 @__falx_atomic_compare_exchange(i32, ptr, i64, i64, i32, i32)
declare void @__falx_fence(i32, i32)
