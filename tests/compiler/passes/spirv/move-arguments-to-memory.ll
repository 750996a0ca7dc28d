; RUN: falx-codegen %s --pass=move-arguments-to-memory --target=spirv64 | FileCheck %s

; CHECK: define spir_kernel void @kernel(ptr addrspace(1) noalias %0, ptr addrspace(3) %1)
; CHECK-NEXT: [[BLOCK:%.*]] = addrspacecast ptr addrspace(1) %0 to ptr
; CHECK-NEXT: %value = load i32, ptr [[BLOCK]]
; CHECK-NEXT: store i32 %value, ptr addrspace(3) %1

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  %value = load i32, ptr %arguments
  store i32 %value, ptr addrspace(3) %local
  ret void
}
