; RUN: falx-codegen %s --pass=request-inlining | FileCheck %s

; CHECK: define void @kernel(ptr %arguments) {
; CHECK: define internal void @helper() [[INLINE:#[0-9]+]]
; CHECK: attributes [[INLINE]] = { alwaysinline }

define void @kernel(ptr %arguments) {
  call void @helper()
  ret void
}

define internal void @helper() noinline {
  ret void
}
