; RUN: falx-codegen %s --pass=lower-lane-order --target=spirv64 | FileCheck %s
; RUN: falx-codegen %s --pass=lower-lane-order --scalar | not grep 'call void @'
; RUN: %if amd %{ falx-codegen %s --pass=lower-lane-order --target=gfx90a | FileCheck --check-prefix=AMD %s %}

; A barrier takes all lanes, so a fence serves where some are absent.
; CHECK: call void @__falx_sub_group_barrier()
; CHECK-NEXT: call void @__falx_fence(i32 3, i32 2)
; AMD-COUNT-2: call void @llvm.amdgcn.wave.barrier()

define void @kernel(ptr %arguments) {
  call void @__falx_lane_order(i1 true)
  call void @__falx_lane_order(i1 false)
  ret void
}
declare void @__falx_lane_order(i1)
