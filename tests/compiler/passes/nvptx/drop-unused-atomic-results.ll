; REQUIRES: cuda
; RUN: falx-codegen %s --pass=drop-unused-atomic-results --target=sm_80 | FileCheck %s

; CHECK: call void asm sideeffect "red.global.add.u32 [$0], $1;"
; CHECK-NEXT: %used = atomicrmw add

define void @kernel(ptr %arguments, ptr addrspace(1) %count) {
  %unused = atomicrmw add ptr addrspace(1) %count, i32 1 syncscope("device") monotonic
  %used = atomicrmw add ptr addrspace(1) %count, i32 1 syncscope("device") monotonic
  store i32 %used, ptr %arguments
  ret void
}
