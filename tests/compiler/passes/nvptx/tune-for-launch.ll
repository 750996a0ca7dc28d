; REQUIRES: cuda
; RUN: falx-codegen %s --pass=tune-for-launch --target=sm_80 --group-size=256 --group-count=65536 | FileCheck %s
; RUN: falx-codegen %s --pass=tune-for-launch --target=sm_90 --group-size=256 --group-count=16 | FileCheck --check-prefix=EARLY %s

; In a large launch, a thread has the loads of four groups in flight. A small one starts early.
; CHECK-COUNT-4: load float
; CHECK-COUNT-4: store float
; EARLY: call void @llvm.nvvm.griddepcontrol.wait()
; EARLY: load float
; EARLY-NOT: load float

define ptx_kernel void @kernel(ptr %arguments) {
  %data = load ptr addrspace(1), ptr %arguments
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %place = getelementptr float, ptr addrspace(1) %data, i32 %group
  %value = load float, ptr addrspace(1) %place
  %negated = fneg float %value
  store float %negated, ptr addrspace(1) %place
  ret void
}
