; RUN: falx-codegen %s --pass=link-call-targets | FileCheck %s

; The targets come with the request, and tests/compiler/call_code.cpp has some. Without any, it adds nothing.
; CHECK-NOT: falx.call_targets
; CHECK: call void %pointer()

define void @kernel(ptr %pointer) {
  call void %pointer()
  ret void
}
