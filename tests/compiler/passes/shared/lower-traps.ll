; RUN: falx-codegen %s --pass=lower-traps --target=spirv64 | FileCheck %s

; CHECK: [[BUFFER:%.*]] = load ptr
; CHECK-NEXT: [[FAILED:%.*]] = getelementptr i8, ptr [[BUFFER]]
; CHECK-NEXT: store volatile i32 1, ptr [[FAILED]]
; CHECK-NEXT: ret void

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  call void @llvm.trap()
  unreachable
}
