; RUN: falx-codegen %s --pass=order-neighbour-reads | FileCheck %s

; A place in another tile, and one behind a barrier, are not affected.
; CHECK: store volatile float
; CHECK: load volatile float, ptr addrspace(3) %next
; CHECK: load float, ptr addrspace(3) %far
; CHECK: load float, ptr addrspace(3) %next

define void @kernel(ptr %arguments) {
  %own = load ptr addrspace(3), ptr %arguments
  %next = getelementptr float, ptr addrspace(3) %own, i32 1
  %far = getelementptr float, ptr addrspace(3) %own, i32 256
  store float 1.0, ptr addrspace(3) %own
  %neighbour = load float, ptr addrspace(3) %next
  %other = load float, ptr addrspace(3) %far
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %later = load float, ptr addrspace(3) %next
  ret void
}
