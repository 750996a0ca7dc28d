; RUN: falx-codegen %s --pass=make-loads-volatile --target=spirv64+cpu | FileCheck %s
; RUN: falx-codegen %s --pass=make-loads-volatile --target=spirv64 | not grep 'load volatile'

; CHECK: load i32, ptr %arguments
; CHECK-NEXT: load volatile i32, ptr addrspace(3) %local

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  %argument = load i32, ptr %arguments
  %shared = load i32, ptr addrspace(3) %local
  ret void
}
