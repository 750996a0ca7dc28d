; RUN: falx-codegen %s --pass=force-inlining | FileCheck %s

; CHECK: define void @kernel(ptr %arguments) [[ENTRY:#[0-9]+]]
; CHECK: define internal void @helper() [[INLINE:#[0-9]+]]
; CHECK: attributes [[ENTRY]] = { "no-builtins" }
; CHECK: attributes [[INLINE]] = { alwaysinline }

define void @kernel(ptr %arguments) {
  call void @helper()
  ret void
}

define internal void @helper() noinline optnone {
  ret void
}
