; REQUIRES: cuda
; DEFINE: %{pass} = falx-codegen --pass=pack-groups --target=sm_80
; RUN: %{pass} %s --group-size=16 --group-count=100001 | FileCheck %s

; CHECK: %[[GROUP:.*]] = call i64 @__falx_group_id(i32 0)
; CHECK: icmp uge i64 %[[GROUP]], 100001
; CHECK: "nvvm.reqntid"="16,1,4"

; Few work-groups stay apart, and so do those that would straddle warps or could see each other.
; RUN: %{pass} %s --group-size=16 --group-count=1000 | grep '"16,1,1"'
; RUN: %{pass} %s --group-size=12 --group-count=100001 | grep '"12,1,1"'
; RUN: sed s/@work/@__falx_group_barrier/ %s > %t.barrier.ll
; RUN: %{pass} %t.barrier.ll --group-size=32 --group-count=100001 | grep '"32,1,1"'
; RUN: sed s/@work/@__nvvm_bar_warp_sync/ %s > %t.vendor.ll
; RUN: %{pass} %t.vendor.ll --group-size=32 --group-count=100001 | grep '"32,1,1"'
; RUN: sed 's/addrspace(1)/addrspace(3)/' %s > %t.local.ll
; RUN: %{pass} %t.local.ll --group-size=32 --group-count=100001 | grep '"32,1,1"'

; Collectives need whole sub-groups.
; RUN: sed s/@work/@__falx_sub_group_barrier/ %s > %t.lanes.ll
; RUN: %{pass} %t.lanes.ll --group-size=16 --group-count=100001 | grep '"16,1,1"'
; RUN: %{pass} %t.lanes.ll --group-size=32 --group-count=100001 | grep '"32,1,2"'

@variable = internal addrspace(1) global i32 undef

define void @kernel(ptr %arguments) {
  call void @work()
  store i32 1, ptr addrspace(1) @variable
  ret void
}

declare void @work()
