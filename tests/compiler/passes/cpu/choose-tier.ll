; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=choose-tier,export-entry --tier=auto --target=x86-64-v3 --scalar | FileCheck %s

; The work-item is not inlined.
; CHECK: c"quick code; not vectorised
; CHECK: define void @falx_kernel(
; CHECK-NEXT: call void @item(

define void @kernel(ptr %arguments) {
  call void @item(ptr %arguments)
  ret void
}

define void @item(ptr %place) {
  store i32 1, ptr %place
  ret void
}
