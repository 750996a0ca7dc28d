; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=keep-checker-notes --target=x86-64-v3 | FileCheck %s

; CHECK: call void @__falx_kept_index(i64 3, i64 8, i32 0)

define void @kernel(ptr %arguments) {
  call void @__falx_note_index(i64 3, i64 8, i32 0)
  ret void
}
declare void @__falx_note_index(i64, i64, i32)
