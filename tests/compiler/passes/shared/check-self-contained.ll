; RUN: not falx-codegen %s --pass=check-self-contained 2>&1 | FileCheck %s
; RUN: sed 's/call void %%callee/call void @llvm.trap/' %s > %t.ll && falx-codegen %t.ll --pass=check-self-contained | grep 'call void @llvm.trap'

; CHECK: it calls a function through a pointer, which devices do not allow

define void @kernel(ptr %arguments) {
  %callee = load ptr, ptr %arguments
  call void %callee()
  ret void
}
