; RUN: falx-codegen %s --pass=link-run-time-support | FileCheck %s

; CHECK: call ptr @falx.__falx_allocate(
; CHECK: define {{.*}}ptr @falx.__falx_allocate(

define void @kernel(ptr %arguments) {
  %block = call ptr @__falx_allocate(ptr %arguments, i64 4, i64 1)
  ret void
}
declare ptr @__falx_allocate(ptr, i64, i64)
